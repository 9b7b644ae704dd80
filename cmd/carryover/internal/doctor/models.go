package doctor

import (
	"context"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/carryover-memory/carryover/internal/embed"
	"github.com/carryover-memory/carryover/internal/embed/endpoint"
	"github.com/carryover-memory/carryover/internal/embed/hub"
	"github.com/carryover-memory/carryover/internal/embed/kernel"
	"github.com/carryover-memory/carryover/internal/llm"
	"github.com/carryover-memory/carryover/internal/oidc"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/server"
	"github.com/carryover-memory/carryover/writepolicy"
)

// offlineVariable forbids a download.
const offlineVariable = "HF_HUB_OFFLINE"

var silent = slog.New(slog.DiscardHandler)

// checkEmbedding also returns the model's id, if it can be had.
func checkEmbedding(ctx context.Context, config server.Config) (_ []Finding, id string) {
	const check = "model"
	switch {
	case config.Model == server.NoModel:
		return []Finding{Good(check, "turned off, so recall is by words alone")}, ""
	case config.EmbeddingEndpoint.URL != "":
		remote, err := endpoint.OpenEmbedder(ctx, serving(config.EmbeddingEndpoint, config.Model))
		if err != nil {
			return []Finding{Fail(check, err.Error(), "Check --embedding-url, --embedding-api-key and --model.")}, ""
		}
		defer remote.Close()
		return []Finding{Good(check, "the endpoint embeds with %s", config.Model)}, remote.ID()
	}
	found, id := checkLocalModel(ctx, config)
	return []Finding{found, checkKernels()}, id
}

func checkLocalModel(ctx context.Context, config server.Config) (_ Finding, id string) {
	const check = "model"
	offline := hub.Offline()
	defer forbidDownloads()()
	encoder, err := embed.Open(ctx, config.Model, silent)
	switch {
	case err == nil:
		defer encoder.Close()
		return Good(check, "%s is at hand, passes its checks and loads", config.Model), encoder.ID()
	case strings.Contains(err.Error(), offlineVariable) && offline:
		return Fail(check, config.Model+" is not cached, or fails its checksum, and "+offlineVariable+" forbids a download", "Unset it, or give --model a folder."), ""
	case strings.Contains(err.Error(), offlineVariable):
		return Warn(check, config.Model+" is not cached, or fails its checksum",
			"The next start downloads it. With no way to Hugging Face, set HF_ENDPOINT to a mirror, or give --model a folder."), ""
	}
	return Fail(check, err.Error(), "Give --model a BERT-shaped model's name or folder, or none."), ""
}

// forbidDownloads lasts until undo is called.
func forbidDownloads() (undo func()) {
	before := os.Getenv(offlineVariable)
	_ = os.Setenv(offlineVariable, "1") // it fails only for a malformed name
	return func() { _ = os.Setenv(offlineVariable, before) }
}

func checkKernels() Finding {
	const check = "processor"
	supported, best := kernel.Supported(), kernel.Best(silent)
	switch {
	case best != supported[0]:
		return Warn(check, "the "+supported[0].Name+" kernels give wrong answers here, so "+best.Name+" ones are used", "Suspect an emulator or a hypervisor, and run on the processor itself.")
	case len(supported) == 1:
		return Warn(check, "it has no instructions that the model's kernels can use, so embedding is slow", "Use one with AVX2 or NEON, let a virtual machine see them, or give --embedding-url.")
	}
	return Good(check, "%s kernels", best.Name)
}

func serving(e server.Endpoint, model string) endpoint.Config {
	return endpoint.Config{URL: e.URL, APIKey: e.APIKey, Model: model}
}

// checkEndpoints tries those that are configured, with words of its own.
func checkEndpoints(ctx context.Context, config server.Config) (findings []Finding) {
	report := func(check string, err error, remedy string) {
		if err != nil {
			findings = append(findings, Fail(check, err.Error(), remedy))
		} else {
			findings = append(findings, Good(check, "it answers"))
		}
	}
	if config.OIDC.Issuer != "" {
		report("token issuer", oidc.CheckIssuer(ctx, config.OIDC.Issuer), "Check --oidc-issuer, and that this machine can reach it.")
	}
	if config.RerankEndpoint.URL != "" {
		report("reranker", tryReranker(ctx, config), "Check --rerank-url, --rerank-api-key and --reranker.")
	}
	if config.LLM.Model != "" {
		report("LLM", tryLLM(ctx, config.LLM), "Check --llm-url, --llm-provider, --llm-model and --llm-api-key. For a slow model, raise --timeout.")
	}
	return findings
}

func tryReranker(ctx context.Context, config server.Config) error {
	reranker, err := endpoint.OpenReranker(ctx, serving(config.RerankEndpoint, config.Reranker))
	if err != nil {
		return err
	}
	return reranker.Close()
}

func tryLLM(ctx context.Context, config server.LLMConfig) error {
	extractor, err := llm.New(llm.Config(config))
	if err != nil {
		return err
	}
	sample := memory.Event{ID: "sample", Seq: 1, Role: memory.RoleUser, Text: "I keep bees.", Time: time.Now()}
	_, err = extractor.Extract(ctx, writepolicy.Default(), writepolicy.Batch{Events: []memory.Event{sample}})
	return err
}
