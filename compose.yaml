# Carryover on PostgreSQL. docs/install.md says how to make the two secrets.
name: carryover

services:
  carryover:
    build: .
    restart: unless-stopped
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      CARRYOVER_ADMIN_KEY: ${CARRYOVER_ADMIN_KEY:?set it to 24 random characters or more}
      CARRYOVER_DATABASE_URL: postgres://carryover@postgres:5432/carryover
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it to a random password} # apart from the URL, so that it needs no escaping
      CARRYOVER_ALLOW_PLAINTEXT: "true" # the ports below are published on loopback alone
    ports:
      - 127.0.0.1:7411:7411
      - 127.0.0.1:7412:7412
    volumes:
      - models:/data
    read_only: true
    tmpfs: ["/tmp:mode=1777"]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s # calls in progress get 15 seconds

  postgres:
    image: pgvector/pgvector:pg18-trixie
    restart: unless-stopped
    environment:
      POSTGRES_USER: carryover
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a random password}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, because the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=carryover]
      interval: 5s
      start_period: 1m

volumes:
  models:
  postgres:
