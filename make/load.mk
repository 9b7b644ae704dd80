SOAK ?= 10m
LOAD := go test ./internal/load -run '^$$' -benchtime 1x -timeout 0 -bench

.PHONY: overload yield soak

overload: postgres ## Offer ten times what the server can serve, on both databases
	$(LOAD) Overload

yield: postgres ## Time recall during a bulk import, on both databases
	$(LOAD) Yield

soak: postgres ## Run mixed traffic, and fail on growth in goroutines, connections or heap; SOAK sets how long
	$(LOAD) Soak -soak $(SOAK)
