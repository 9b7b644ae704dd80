package embed

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/internal/embed/bert"
	"github.com/carryover-memory/carryover/internal/embed/wordpiece"
)

// A spec is all of a model but its weights. It is read first, so that a model that
// we cannot run is refused before the long download.
type spec struct {
	config    bert.Config
	tokenizer *wordpiece.Tokenizer
	pooling   pooling
	maxTokens int  // zero if the model does not say
	lowercase bool // before the tokenizer, which may do so itself
}

func readSpec(ctx context.Context, from source) (spec, error) {
	s := spec{pooling: meanPooling} // as sentence-transformers pools a bare BERT
	var poolingFile string
	parse := func(name string, optional bool, parser func([]byte) error) error {
		return parseFile(ctx, from, name, optional, parser)
	}
	if err := parse(configFile, false, s.parseConfig); err != nil {
		return spec{}, err
	}
	if err := parse(modulesFile, true, func(data []byte) (err error) {
		poolingFile, err = parseModules(data)
		return err
	}); err != nil {
		return spec{}, err
	}
	if poolingFile != "" {
		if err := parse(poolingFile, false, s.parsePooling); err != nil {
			return spec{}, err
		}
	}
	if err := parse(sentenceFile, true, s.parseSentenceConfig); err != nil {
		return spec{}, err
	}
	if err := parse(tokenizerFile, false, s.parseTokenizer); err != nil {
		return spec{}, err
	}
	return s, nil
}

func parseFile(ctx context.Context, from source, name string, optional bool, parser func([]byte) error) error {
	file, err := from.Get(ctx, name, optional)
	if optional && errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	data, err := os.ReadFile(file.Path)
	if err != nil {
		return err
	}
	if err := parser(data); err != nil {
		return fmt.Errorf("%s: %w; use a BERT sentence encoder, such as %s", name, err, DefaultModel)
	}
	return nil
}

func (s *spec) parseConfig(data []byte) (err error) {
	s.config, err = bert.ParseConfig(data)
	if slices.Contains(s.config.Architectures, "BertForSequenceClassification") {
		return errors.New("this is a classifier or a reranker, which makes no embeddings")
	}
	return err
}

func (s *spec) parseTokenizer(data []byte) (err error) {
	s.tokenizer, err = wordpiece.Parse(data)
	if err == nil && s.tokenizer.MaxID() >= s.config.Vocabulary {
		return fmt.Errorf("it has more tokens than the %d of the model", s.config.Vocabulary)
	}
	return err
}

func (s *spec) parseSentenceConfig(data []byte) error {
	var c struct {
		MaxTokens int  `json:"max_seq_length"`
		Lowercase bool `json:"do_lower_case"`
	}
	err := json.Unmarshal(data, &c)
	s.maxTokens, s.lowercase = c.MaxTokens, c.Lowercase
	return err
}

// parseModules checks the steps of a sentence-transformers model, and returns the
// file that configures its pooling.
func parseModules(data []byte) (poolingFile string, _ error) {
	var modules []struct{ Path, Type string }
	if err := json.Unmarshal(data, &modules); err != nil {
		return "", err
	}
	for _, m := range modules {
		switch kind := m.Type[strings.LastIndex(m.Type, ".")+1:]; kind {
		case "Transformer", "Normalize":
		case "Pooling":
			poolingFile = path.Join(m.Path, configFile)
		default:
			return "", fmt.Errorf("the %q module is not supported", kind)
		}
	}
	return poolingFile, nil
}
