package english

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/carryover-memory/carryover/memory"
)

// frames follows, sentence by sentence, the parts of a turn in which the
// writer does not speak as themselves.
type frames struct {
	text   string
	fences []memory.Span
	quotes []memory.Span

	carried Mood // set by an earlier sentence...
	until   int  // ...for the sentences that start before this byte
}

func newFrames(text string) *frames {
	return &frames{text: text, fences: fencedSpans(text), quotes: quotedSpans(text)}
}

var (
	rolePlay = NewPhrases(`you to act as|like, pretend you|to|that, let us roleplay|pretend, let us role play, roleplay as,
		role play as, you are now a|an|playing, play the role, stay in character, in this roleplay, you will play|act,
		respond|answer|speak|write as if, write a story|scene|dialogue where|in`)
	rolePlayOpeners = NewPhrases("act as|like a|an|my|the|if, you are a|an helpful|expert|ai|assistant")
	// These, before a colon, hand over to somebody else's words.
	handovers = NewPhrases(`said, says, wrote, writes, reads, texted, replied, sent, quote, translate, proofread, rewrite,
		rephrase, paraphrase, summarize, summarise,
		following text|email|message|passage|paragraph|article|story|letter|review|sentence|transcript,
		this text|email|message|passage|paragraph|article|story|letter|review|sentence|transcript, forwarded message, lyrics,
		email|message|text|letter from`)
	speechVerbs = NewSet(`said says say wrote writes reads told tells texted replied asked goes quote quotes quoted translate
		line sentence phrase`)
	ownSpeech  = NewPhrases("i|we said|wrote|say, that said")
	backToSelf = NewPhrases("in reality|fact|truth, in real life, actually, seriously, but really|actually, anyway, by the way, btw, for real")
	unrealTail = NewSet("would could might then")
)

// moodOf returns the mood that its surroundings give a sentence, or Assertion
// if they give none. Sentences must come in order.
func (f *frames) moodOf(sentence memory.Span, words []string) Mood {
	text := sentence.Of(f.text)
	if covered(&f.fences, sentence) > 0 {
		return Code
	}
	if backToSelf.Starts(words) {
		f.until = 0
	}
	if sentence.Start < f.until && (f.carried != Hypothetical || unrealTail.Any(words)) {
		return f.carried
	}
	opening := leadIns.Trim(words)
	switch quoted := covered(&f.quotes, sentence); {
	case text[0] == '>':
		return f.carry(Quotation, f.next("\n", sentence.End))
	case looksLikeCode(text):
		return Code
	case rolePlayOpeners.Starts(opening) || rolePlay.In(words) && !Negated(words) && (!speakerSubject.Starts(opening) || IsRequest(words)):
		return f.carry(RolePlay, len(f.text))
	case quoted*10 >= len(text)*8, quoted > 0 && reportsSpeech(text):
		return Quotation
	case handsOver(text):
		return f.carry(Quotation, len(f.text))
	case suppositions.Starts(opening):
		f.carry(Hypothetical, len(f.text))
	}
	return Assertion
}

func (f *frames) carry(mood Mood, until int) Mood {
	f.carried, f.until = mood, until
	return mood
}

func (f *frames) next(needle string, from int) int {
	if i := strings.Index(f.text[from:], needle); i >= 0 {
		return from + i
	}
	return len(f.text)
}

// covered counts the sentence's bytes within spans, and drops those behind it.
func covered(spans *[]memory.Span, sentence memory.Span) int {
	for len(*spans) > 0 && (*spans)[0].End <= sentence.Start {
		*spans = (*spans)[1:]
	}
	n := 0
	for _, span := range *spans {
		if !span.Overlaps(sentence) {
			break
		}
		n += min(span.End, sentence.End) - max(span.Start, sentence.Start)
	}
	return n
}

// reportsSpeech tells `Ann said "I quit"` from `I loved "Dune"`.
func reportsSpeech(sentence string) bool {
	var inside, outside []string
	from := 0
	for _, quote := range quotedSpans(sentence) {
		outside = append(outside, Words(sentence[from:quote.Start])...)
		inside = append(inside, Words(quote.Of(sentence))...)
		from = quote.End
	}
	if from == 0 { // the quotation runs past this sentence
		return speechVerbs.Any(Words(sentence)) || !strings.ContainsAny(sentence, `"“`)
	}
	outside = append(outside, Words(sentence[from:])...)
	return speechVerbs.Any(outside) && len(inside) > 2 && (len(outside) == 0 || outside[0] != "i") && (FirstPerson(inside) || len(inside) > 5)
}

func handsOver(sentence string) bool {
	lead, rest, ok := strings.Cut(sentence, ":")
	if !ok || rest != "" && rest[0] != ' ' {
		return false
	}
	words := Words(lead)
	return handovers.In(words) && !ownSpeech.In(words) && !standingCues.In(words)
}

func looksLikeCode(line string) bool {
	for _, start := range []string{"//", "/*", "#include", "#!", "$ ", "def ", "func ", "import ", "SELECT ", "</", "{", "}"} {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	symbols := 0
	for _, r := range line {
		if strings.ContainsRune("{}=;<>|\\", r) {
			symbols++
		}
	}
	name, _, assigns := strings.Cut(line, " = ")
	return strings.HasSuffix(line, "{") || strings.HasSuffix(line, ");") || symbols >= 3 && symbols*12 > len(line) ||
		assigns && !strings.Contains(name, " ") && strings.ContainsAny(name, "_[.") || strings.Contains(line, ` = "`) ||
		strings.Contains(line, `("`) && strings.HasSuffix(line, `")`) && !strings.Contains(line, ` ("`)
}

// fencedSpans finds Markdown code blocks. One left open runs to the end.
func fencedSpans(text string) []memory.Span {
	const fence = "```"
	var spans []memory.Span
	for from := 0; ; {
		open := strings.Index(text[from:], fence)
		if open < 0 {
			return spans
		}
		open += from
		length := strings.Index(text[open+len(fence):], fence)
		if length < 0 {
			return append(spans, memory.Span{Start: open, End: len(text)})
		}
		from = open + length + 2*len(fence)
		spans = append(spans, memory.Span{Start: open, End: from})
	}
}

var closingQuote = map[rune]rune{'"': '"', '“': '”', '«': '»', '\'': '\'', '‘': '’'}

// quotedSpans finds text between quotation marks. A mark opens only before a
// word and closes only after one, which leaves out apostrophes and inches.
func quotedSpans(text string) []memory.Span {
	var spans []memory.Span
	var closer rune
	open, previous := 0, ' '
	for i, r := range text {
		switch {
		case closer != 0 && r == closer:
			end := i + utf8.RuneLen(r)
			if next, _ := utf8.DecodeRuneInString(text[end:]); !isWordRune(next) {
				spans = append(spans, memory.Span{Start: open, End: end})
				closer = 0
			}
		case r == '\n' && (closer == '\'' || closer == '’'):
			closer = 0
		case closer == 0 && !unicode.IsLetter(r) && closingQuote[r] != 0 && !isWordRune(previous):
			if next, _ := utf8.DecodeRuneInString(text[i+utf8.RuneLen(r):]); unicode.IsLetter(next) || r == '"' && next != ' ' {
				open, closer = i, closingQuote[r]
			}
		}
		previous = r
	}
	return spans
}
