package embed

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/carryover-memory/carryover/internal/embed/hub"
)

// DefaultModel is the model that a server uses unless it is given another.
const DefaultModel = "sentence-transformers/all-MiniLM-L6-v2"

// DefaultReranker is a small cross-encoder for English.
const DefaultReranker = "cross-encoder/ms-marco-MiniLM-L6-v2"

const (
	configFile    = "config.json"
	tokenizerFile = "tokenizer.json"
	lengthFile    = "tokenizer_config.json"
	modulesFile   = "modules.json"
	sentenceFile  = "sentence_bert_config.json"
	weightsFile   = "model.safetensors"

	defaultWeights   = "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"
	rerankerWeights  = "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"
	defaultMaxTokens = 256
)

var pinnedDefault = hub.Model{
	Name:   DefaultModel,
	Commit: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
	Pins: map[string]string{
		configFile:              "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
		tokenizerFile:           "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
		modulesFile:             "84e40c8e006c9b1d6c122e02cba9b02458120b5fb0c87b746c41e0207cf642cf",
		sentenceFile:            "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7",
		"1_Pooling/config.json": "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23",
		weightsFile:             defaultWeights,
	},
}

var pinnedReranker = hub.Model{
	Name:   DefaultReranker,
	Commit: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
	Pins: map[string]string{
		configFile:    "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc",
		tokenizerFile: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
		lengthFile:    "a5c2e5a7b1a29a0702cd28c08a399b5ecc110c263009d17f7e3b415f25905fd8",
		weightsFile:   rerankerWeights,
	},
}

// A source has a model's files. For one that it lacks, the error is fs.ErrNotExist.
type source interface {
	Get(ctx context.Context, name string, optional bool) (hub.File, error)
	Close()
}

// openSource prefers a folder to a model of the same name, as Hugging Face's libraries do.
func openSource(model string, log *slog.Logger) (source, error) {
	info, err := os.Stat(model)
	switch {
	case err == nil && info.IsDir():
		return folder(model), nil
	case model == DefaultModel:
		return hub.New(pinnedDefault, log)
	case model == DefaultReranker:
		return hub.New(pinnedReranker, log)
	case hub.ValidName(model):
		return hub.New(hub.Model{Name: model}, log)
	case errors.Is(err, fs.ErrPermission):
		return nil, err
	default:
		return nil, fmt.Errorf("it is neither a folder nor a name on Hugging Face, such as %s", DefaultModel)
	}
}

type folder string

func (f folder) Get(_ context.Context, name string, _ bool) (hub.File, error) {
	if !filepath.IsLocal(name) {
		return hub.File{}, fmt.Errorf("%q is not a path inside the model", name)
	}
	file, err := hub.Check(filepath.Join(string(f), name), "")
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s: %w; copy it into the folder from the model's repository", name, fs.ErrNotExist)
	}
	return file, err
}

func (folder) Close() {}

// fetch gets a model's files. The spec comes first, so that a model that cannot run is refused before its weights are downloaded.
func fetch(ctx context.Context, model string, log *slog.Logger, options []Option, read func(context.Context, source) (spec, error)) (set settings, s spec, weights hub.File, err error) {
	if set, err = newSettings(log, options); err != nil {
		return set, s, weights, err
	}
	from, err := openSource(model, set.log)
	if err != nil {
		return set, s, weights, err
	}
	defer from.Close()
	if s, err = read(ctx, from); err == nil {
		weights, err = from.Get(ctx, weightsFile, false)
	}
	return set, s, weights, err
}
