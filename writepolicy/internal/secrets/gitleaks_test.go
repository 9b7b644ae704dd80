package secrets

import (
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/memory"
)

// The windows and the rewriting of patterns must not cost a rule its matches,
// in this release of gitleaks or the next.
func TestEveryRuleFindsWhatItsPatternDescribes(t *testing.T) {
	const samples = 20
	random := rand.New(rand.NewPCG(1, 2))
	set := gitleaks()
	require.Greater(t, len(set.Rules), 200)
	for _, r := range set.Rules {
		pattern, err := syntax.Parse(r.Regex, syntax.Perl)
		require.NoError(t, err, r.ID)
		original := regexp.MustCompile(r.Regex)
		expected, found := 0, 0
		for range samples {
			text := "Here it is " + r.Keywords[0] + " " + sample(pattern, random) + " and so on"
			whole := set.match(r, text, memory.Span{End: len(text)})
			if !original.MatchString(text) || len(whole) == 0 {
				continue
			}
			expected++
			if slices.ContainsFunc(Credentials(text), func(f Finding) bool { return f.Start <= whole[0].Start && f.End >= whole[0].End }) {
				found++
			}
		}
		assert.Positive(t, expected, r.ID)
		assert.GreaterOrEqual(t, found*10, expected*9, r.ID)
	}
}

// sample returns random printable text that the pattern is likely to match.
func sample(re *syntax.Regexp, random *rand.Rand) string {
	var out strings.Builder
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpCharClass:
		var choices []rune
		for bounds := range slices.Chunk(re.Rune, 2) {
			for r := max(bounds[0], ' '); r <= min(bounds[1], '~'); r++ {
				choices = append(choices, r)
			}
		}
		if len(choices) == 0 {
			return string(re.Rune[0])
		}
		return string(choices[random.IntN(len(choices))])
	case syntax.OpAlternate:
		return sample(re.Sub[random.IntN(len(re.Sub))], random)
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			out.WriteString(sample(sub, random))
		}
	case syntax.OpRepeat, syntax.OpPlus:
		n := re.Min
		if re.Max < 0 || re.Op == syntax.OpPlus || re.Min > 0 && re.Max > re.Min+12 {
			n += 12
		}
		for range n {
			out.WriteString(sample(re.Sub[0], random))
		}
	}
	return out.String()
}
