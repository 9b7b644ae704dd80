.PHONY: test-full-size
test-full-size: ## Run the tests that CI scales down, at their full sizes
	CARRYOVER_TEST_FULL_SIZE=1 go test -p 1 -timeout 30m ./server ./internal/e2e \
		-run 'ExactSearchIgnores|GrowingState|ManyConversations|ReembeddingUnderWrites'
