package wordpiece

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// definition is the part of a tokenizer.json that we read.
type definition struct {
	Added []struct {
		ID         int32  `json:"id"`
		Content    string `json:"content"`
		SingleWord bool   `json:"single_word"`
		Normalized bool   `json:"normalized"`
	} `json:"added_tokens"`
	Normalizer struct {
		Type         string `json:"type"`
		CleanText    bool   `json:"clean_text"`
		Ideographs   bool   `json:"handle_chinese_chars"`
		StripAccents *bool  `json:"strip_accents"` // if null, as Lowercase
		Lowercase    bool   `json:"lowercase"`
	} `json:"normalizer"`
	PreTokenizer struct {
		Type string `json:"type"`
	} `json:"pre_tokenizer"`
	Model struct {
		Type         string          `json:"type"` // older files have none
		Unknown      string          `json:"unk_token"`
		Prefix       string          `json:"continuing_subword_prefix"`
		MaxWordRunes int             `json:"max_input_chars_per_word"`
		Vocabulary   json.RawMessage `json:"vocab"`
	} `json:"model"`
}

// Parse reads a tokenizer.json, and refuses any tokenizer but BERT's.
func Parse(data []byte) (*Tokenizer, error) {
	var d definition
	if err := json.Unmarshal(data, &d); err != nil {
		return nil, err
	}
	if err := d.check(); err != nil {
		return nil, err
	}
	t := &Tokenizer{
		maxWordRunes:    d.Model.MaxWordRunes,
		lowercase:       d.Normalizer.Lowercase,
		stripAccents:    *cmp.Or(d.Normalizer.StripAccents, &d.Normalizer.Lowercase),
		splitIdeographs: d.Normalizer.Ideographs,
	}
	if err := errors.Join(t.setVocabulary(&d), t.setLiterals(&d)); err != nil {
		return nil, err
	}
	return t, nil
}

func (d *definition) check() error {
	switch {
	case d.Model.MaxWordRunes <= 0 || cmp.Or(d.Model.Type, "WordPiece") != "WordPiece":
		return fmt.Errorf("the tokenizer is %q, and only WordPiece is supported", cmp.Or(d.Model.Type, "of another kind"))
	case d.Normalizer.Type != "BertNormalizer" || !d.Normalizer.CleanText:
		return errors.New("only the BertNormalizer, with clean_text, is supported")
	case d.PreTokenizer.Type != "BertPreTokenizer":
		return errors.New("only the BertPreTokenizer is supported")
	}
	return nil
}

func (t *Tokenizer) setVocabulary(d *definition) error {
	if err := json.Unmarshal(d.Model.Vocabulary, &t.starts); err != nil {
		return fmt.Errorf("the vocabulary: %w", err)
	}
	t.continuations = map[string]int32{}
	for piece, id := range t.starts {
		if rest, ok := strings.CutPrefix(piece, d.Model.Prefix); ok {
			t.continuations[rest] = id
		}
		t.longestPiece, t.maxID = max(t.longestPiece, len(piece)), max(t.maxID, id)
	}
	for _, piece := range []string{d.Model.Unknown, "[CLS]", "[SEP]"} {
		if _, ok := t.starts[piece]; !ok {
			return fmt.Errorf("the vocabulary lacks %q", piece)
		}
	}
	t.unknown, t.first, t.last = t.starts[d.Model.Unknown], t.starts["[CLS]"], t.starts["[SEP]"]
	return nil
}

func (t *Tokenizer) setLiterals(d *definition) error {
	for _, added := range d.Added {
		if added.Content == "" || added.Normalized || added.SingleWord {
			return fmt.Errorf("the added token %q is not supported: only those matched exactly as written are", added.Content)
		}
		t.literals = append(t.literals, literal{text: added.Content, id: added.ID})
		t.literalStarts[added.Content[0]] = true
		t.maxID = max(t.maxID, added.ID)
	}
	slices.SortFunc(t.literals, func(a, b literal) int { return len(b.text) - len(a.text) })
	return nil
}
