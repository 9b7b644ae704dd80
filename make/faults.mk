SEED ?= $(shell date +%s)
KILLS ?= 200
MUTANTS ?= .

.PHONY: faults mutants

faults: postgres ## Kill and cut off real processes under traffic, on both databases; SEED and KILLS set the run
	go test ./internal/robustness -v -count 1 -timeout 3h -run '^TestPromisesHoldUnderFaults$$' -seed $(SEED) -kills $(KILLS)

mutants: postgres ## Check that the tests of faults and load fail without each protection; MUTANTS narrows them
	go test ./internal/robustness -v -count 1 -timeout 3h -run '^Test(Other)?Mutations$$/($(MUTANTS))' -seed $(SEED) -mutants
