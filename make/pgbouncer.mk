SLOW_ON_SQLITE_ALONE := EveryProbeSucceeds|ErasureLeavesNoCopies

.PHONY: test-pgbouncer

test-pgbouncer: postgres ## Run the server's PostgreSQL tests through PgBouncer in transaction mode
	@set -o pipefail; CARRYOVER_TEST_POOLER=1 $(TEST) -run '/^postgres$$' -skip '$(SLOW_ON_SQLITE_ALONE)' ./server | go run ./scripts/testreport
