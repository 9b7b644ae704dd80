package writepolicy

import (
	"regexp"
	"strings"

	"github.com/carryover-memory/carryover/memory"
)

// builtinKeys are the single-valued attributes that describe recognizes.
// "favorite" stands for the whole family favorite_color, favorite_band and so on.
var builtinKeys = []string{
	"name", "nickname", "age", "birthday", "home", "hometown", "employer", "job", "school", "vehicle", "phone",
	"email", "phone_number", "address", "timezone", "pronouns", "marital_status", "diet", "reply_language", "favorite",
}

var keyPatterns = map[string]*regexp.Regexp{
	"home":     regexp.MustCompile(`\b(lives? in|moved to)\b`),
	"employer": regexp.MustCompile(`\bworks? (at|for)\b`),
	"vehicle":  regexp.MustCompile(`\bdrives? an?\b`),
	"name":     regexp.MustCompile(`\bname is\b`),
}

// describe infers, by rules alone, what a fact's text says about itself.
func describe(text string) (kind memory.Kind, subject, key string, importance float64) {
	lower := strings.ToLower(text)
	for _, key := range builtinKeys {
		if pattern := keyPatterns[key]; pattern != nil && pattern.MatchString(lower) {
			return memory.KindProfile, "", key, 0.8
		}
	}
	return memory.KindKnowledge, "", "", 0.5
}
