package classifier

import (
	"fmt"
	"io/fs"
	"strings"
)

// Example is a labelled sentence.
type Example struct {
	Text string
	Keep bool
}

// Examples reads data/keep-*.txt and data/drop-*.txt, which hold a sentence a line.
func Examples(files fs.FS) ([]Example, error) {
	names, err := fs.Glob(files, "data/*.txt")
	if err != nil {
		return nil, fmt.Errorf("list the examples: %w", err)
	}
	var examples []Example
	for _, name := range names {
		content, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, fmt.Errorf("read the examples: %w", err)
		}
		for line := range strings.Lines(string(content)) {
			if line = strings.TrimSpace(line); line != "" {
				examples = append(examples, Example{Text: line, Keep: strings.HasPrefix(name, "data/keep-")})
			}
		}
	}
	return examples, nil
}
