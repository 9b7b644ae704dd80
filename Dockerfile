FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION=devel
RUN --mount=type=cache,target=/root/.cache/go-build \
    go run ./scripts/dist -version "$VERSION" "linux/$TARGETARCH" \
    && mkdir -p /release /writable/data /writable/tmp \
    && tar -xzf bin/dist/*.tar.gz -C /release --strip-components=1

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /release/carryover /usr/local/bin/
COPY --from=build /release/LICENSE /release/THIRD_PARTY_NOTICES /usr/share/doc/carryover/
COPY --from=build --chown=65532:65532 /writable/ /
USER 65532:65532

# The volume holds the SQLite database, the operator's key and the downloaded models.
VOLUME /data
ENV HOME=/data \
    XDG_CACHE_HOME=/data/cache \
    CARRYOVER_DATA=/data/carryover \
    CARRYOVER_GRPC_ADDR=:7411 \
    CARRYOVER_HTTP_ADDR=:7412 \
    CARRYOVER_MONITOR_ADDR=127.0.0.1:7413
EXPOSE 7411 7412

# It asks the monitor listener, which needs no certificates. The first start downloads a model.
HEALTHCHECK --interval=10s --timeout=6s --start-period=5m CMD ["carryover", "health"]
ENTRYPOINT ["carryover"]
CMD ["serve"]
