package claim

import (
	"slices"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"github.com/carryover-memory/carryover/writepolicy/internal/phrase"
)

// Terms are the stems of content words, in order.
type Terms []string

func (t Terms) within(other Terms) bool {
	return len(t) > 0 && !slices.ContainsFunc(t, func(term string) bool { return !slices.Contains(other, term) })
}

func (t Terms) same(other Terms) bool { return t.within(other) && other.within(t) }

// Shares reports whether the two have a term in common.
func (t Terms) Shares(other Terms) bool {
	return slices.ContainsFunc(t, func(term string) bool { return slices.Contains(other, term) })
}

var (
	functionWords = phrase.List(`a an the i me my mine myself we us our ours it its this that these those there be been
		being do have 's of in on at to for with by as about and so too then some any such own one ones now
		anymore any_more any_longer nowadays lately recently these_days still always all at_all ever which who
		usually generally typically he she they him his her them their`)
	// genericWords name a medium or a facet, so they do not tell one liked thing from another.
	genericWords = phrase.List(`idea thing stuff work style kind type sort genre theme topic subject lot bit more much
		most less really writing acting travel traveling travelling visit visiting destination go going read reading
		watch watching listen listening eat eating drink drinking use using play playing explore exploring good great
		from how story author director actor actress band artist singer writer musician composer performance role
		anything everything literature region area place trip vacation holiday`)
	media = map[string]string{
		"book": "book", "novel": "book", "movie": "film", "film": "film", "cinema": "film", "music": "music",
		"song": "music", "album": "music", "game": "game", "show": "show", "food": "food", "cuisine": "food",
	}
	synonyms = map[string]string{
		"film": "movie", "kid": "child", "children": "child", "mom": "mother", "mum": "mother", "dad": "father",
		"automobile": "car", "reply": "answer", "respond": "answer", "response": "answer", "never": "not",
		"no": "not", "daily": "day", "weekly": "week", "per": "every", "each": "every", "brief": "short",
		"concise": "short", "target": "goal", "weather": "climate", "renewal": "renew", "organise": "organize", "allergy": "allergic", "were": "was",
	}
)

// terms keeps the content words. A capital letter on its own is a name, as in "plan A".
func terms(words phrase.Words) Terms {
	var found Terms
	for i := 0; i < len(words); i++ {
		word := words[i]
		if end, ok := functionWords.At(words, i); ok && !acronym(word) {
			i = end - 1
		} else if !word.Mark() {
			found = append(found, stem(word))
		}
	}
	return found
}

func acronym(word phrase.Word) bool {
	return word.Name() && (word.Text == "a" || word.Text == "us" || word.Text == "it")
}

// Topic returns the terms that tell what the words are about.
func Topic(words phrase.Words) Terms {
	if found := terms(specific(words)); len(found) > 0 {
		return found
	}
	return terms(words)
}

func specific(words phrase.Words) phrase.Words {
	return slices.DeleteFunc(genericWords.Remove(words), func(w phrase.Word) bool { return media[w.Base] != "" })
}

func medium(words phrase.Words) string {
	for _, word := range words {
		if m := media[word.Base]; m != "" {
			return m
		}
	}
	return ""
}

func stem(word phrase.Word) string {
	if word.Number() {
		return plainNumber(word.Numeral())
	}
	text := word.Text
	if synonym := synonyms[word.Base]; synonym != "" {
		text = synonym
	}
	env := snowballstem.NewEnv(text)
	english.Stem(env)
	return env.Current()
}

// plainNumber writes 8,000 as 8000 and the 1980s as the 80s.
func plainNumber(number string) string {
	if len(number) == len("1980s") && strings.HasPrefix(number, "19") && strings.HasSuffix(number, "0s") {
		return number[2:]
	}
	if whole, thousands, ok := strings.Cut(number, ","); ok && len(thousands) == 3 {
		return whole + thousands
	}
	return number
}

var fillers = phrase.List(`a an the um uh well oh ok okay btw fyi by_the_way you_know`)

// Wording returns the words of text without case, punctuation or filler.
func Wording(text string) []string {
	words := intensifiers.Remove(phrase.Split(text))
	var kept []string
	for i := 0; i < len(words); i++ {
		if end, ok := fillers.At(words, i); ok && !acronym(words[i]) {
			i = end - 1
		} else if !words[i].Mark() {
			kept = append(kept, words[i].Text)
		}
	}
	if len(kept) == 0 {
		return strings.Fields(strings.ToLower(text))
	}
	return kept
}
