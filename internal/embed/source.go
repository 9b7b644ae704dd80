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

const (
	configFile    = "config.json"
	tokenizerFile = "tokenizer.json"
	modulesFile   = "modules.json"
	sentenceFile  = "sentence_bert_config.json"
	weightsFile   = "model.safetensors"

	defaultWeights   = "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"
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
