package claim

import (
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/writepolicy/internal/phrase"
)

// verbAttribute is a verb that fills a key, with a test of the value that follows it.
type verbAttribute struct {
	key    string
	verbs  *phrase.Set
	accept func(value phrase.Words) bool
}

var verbAttributes = []verbAttribute{
	{"home", phrase.New(`live|living|reside|residing|based|located|settled now|currently? in
		moved|relocated back|over|out|up|down? to
		made the move to
		moved|relocated from .. to`), isPlace},
	{"employer", phrase.New(`work|working|employed now? at|for|by
		got|took|have|landed|accepted|started|starting a|my new? job|position|role at|with
		started at
		joined
		changed|switched jobs to`), isEmployer},
	{"job", phrase.New(`work|working|employed now? as`, `got|took|have|landed|started a new? job as`, `got|was|been promoted to`), hasTerms},
	{"school", phrase.New(`study|studying|enrolled at`, `transferred to`, `a student at`), isNamed},
	{"vehicle", phrase.New(`drive|driving a|an`, `traded .. for a|an`), isVehicle},
	{"nickname", phrase.New(`call|address me as?`, `go by`, `prefer|like|want to be called`, `refer to me as`), isNickname},
	{"name", phrase.New(`named|called`, `changed my name to`), isNickname},
	{"age", phrase.New(`turned`), isAge},
	{"birthday", phrase.New(`was born on`), hasTerms},
	{"reply_language", phrase.New(`answer|reply|respond|speak|talk|write|chat to_me|me|with_me? only|always? in`), isLanguage},
}

// nounAttributes are the things of which "my X is ..." fills a key.
var nounAttributes = []struct {
	key   string
	nouns *phrase.Set
}{
	{"name", phrase.New(`full|real? name`)},
	{"nickname", phrase.New(`nickname`)},
	{"age", phrase.New(`age`)},
	{"birthday", phrase.New(`birthday|birthdate|date_of_birth`)},
	{"home", phrase.New(`home|city|location`)},
	{"hometown", phrase.New(`hometown|home_town`)},
	{"employer", phrase.New(`employer`)},
	{"job", phrase.New(`job_title|occupation|profession|role|title`)},
	{"vehicle", phrase.New(`car|vehicle`)},
	{"phone", phrase.New(`phone`)},
	{"email", phrase.New(`email|e_mail address?`)},
	{"phone_number", phrase.New(`phone|mobile|cell? number`)},
	{"address", phrase.New(`home|street|mailing|shipping|delivery? address`)},
	{"timezone", phrase.New(`timezone|time_zone`)},
	{"pronouns", phrase.New(`pronoun`)},
}

var (
	valueEnds = phrase.New(`,|(|:|with|and|since|last|this|now|for|as|when|where|after|in|on|near|at|from|recently|yesterday|today|ago|instead|anymore|these_days|any_more|#_*_ago|a_*_ago|a_few|to`)
	hires     = phrase.New(`joined .. as a|an|their|head`)
	articles  = phrase.List(`a an the now`)
	statuses  = phrase.New(`got|happily|newly? married|single|divorced|engaged|widowed|separated $|to|now|and|with|for|in|last|on|again|anymore|since`)
	diets     = phrase.New(`went|gone|turned? a? strict? vegan|vegetarian|pescatarian|pescetarian|omnivore|flexitarian`)
	ages      = phrase.New(`# $|now|and|today`, `# year old|of_age`)
	ageUnits  = phrase.New(`year old|of_age`)
	languages = phrase.List(`english french spanish german italian portuguese dutch swedish norwegian danish finnish polish
		czech russian ukrainian greek turkish arabic hebrew hindi urdu bengali chinese mandarin cantonese japanese
		korean vietnamese thai indonesian romanian hungarian catalan swahili tagalog persian`)
	occupations = phrase.List(`nurse doctor teacher professor engineer developer programmer designer lawyer attorney
		accountant chef cook baker dentist pilot driver mechanic electrician plumber carpenter manager analyst
		consultant architect scientist researcher journalist editor librarian pharmacist therapist vet veterinarian
		farmer cashier waiter waitress bartender barista firefighter officer paramedic surgeon physician midwife
		translator recruiter realtor receptionist technician salesman welder banker`)
	// notPlaces are what people "move to" or "live in" without changing their address.
	notPlaces = phrase.List(`linux windows mac macos ubuntu debian android ios iphone postgres postgresql mysql sqlite
		mongodb redis aws azure gcp kubernetes docker github gitlab slack teams notion jira gmail outlook python go
		rust java typescript react vue vim neovim emacs vscode firefox chrome spotify marketing sales management
		engineering fear hope denial peace town bed night day part full remote monday tuesday wednesday thursday
		friday saturday sunday constant version another different`)
	determiners  = phrase.List(`a an the my our his her their this that some one it there here`)
	notEmployers = phrase.List(`home night living a_living free fun hour myself it a_while least the_moment weekend # long`)
	notVehicles  = phrase.List(`lot bit little hard few long couple #_mile #_hour hour`)
	notNicknames = phrase.List(`back at on when if later tomorrow today tonight after before in a an the crazy old now
		asap about by bus train car my your it him her them to and anytime`)
	described = phrase.List(`not broken dead old new slow in at on being getting making too so still due a_mess coming
		tomorrow today next this soon great fine also`)
	notGivenNames = phrase.List(`american canadian british irish scottish australian indian mexican african asian european
		brazilian nigerian catholic christian muslim jewish hindu buddhist mormon ok okay`)
)

// attribute reads a predicate that fills a single-valued attribute.
func (p *Part) attribute(words phrase.Words, copula bool, s subject) (rest phrase.Words, ok bool) {
	if p.Wish || s.owns {
		return nil, false
	}
	for _, a := range verbAttributes {
		end, ok := a.verbs.At(words, 0)
		// "I called Sam" gives no name, and one joins clubs as well as firms.
		if !ok || a.key == "name" && !copula && !words.Is(0, "changed") || words.Is(0, "joined") && !hires.Has(words, 0) {
			continue
		}
		if value := valueOf(words[end:]); len(value) > 0 && a.accept(value) {
			p.Key, p.Object = a.key, value
			return words[end:], true
		}
	}
	if !s.personal && !copula {
		return nil, false
	}
	p.Key, p.Object, p.Loose = stateAttribute(words, copula)
	if words.Is(0, "got", "went", "gone") && p.Key != "" {
		words = words[1:]
	}
	if p.Key == "age" {
		words = ageUnits.Remove(words)
	}
	return words, p.Key != ""
}

// stateAttribute reads what someone is.
func stateAttribute(words phrase.Words, copula bool) (key string, value phrase.Words, loose bool) {
	value = valueOf(articles.Skip(words))
	if !copula && !words.Is(0, "got", "went", "gone") || len(value) == 0 {
		return "", nil, false
	}
	last := len(value) - 1
	switch {
	case statuses.Has(words, 0):
		return "marital_status", value[last:], false
	case diets.Has(words, 0):
		end, _ := diets.At(words, 0)
		return "diet", words[end-1 : end], false
	case !copula:
	case ages.Has(words, 0) && isAge(value):
		return "age", words[:1], false
	case words.Is(0, "a", "an") && len(value) <= 3 && occupations.Has(value, last):
		return "job", value, true
	case len(value) == len(noLonger.Before(words)) && last < 2 && words[0].Name() && words[last].Name() && !languages.In(value) && !notGivenNames.In(value):
		return "name", value, true
	}
	return "", nil, false
}

// ownedAttribute reads "name is Sam" and "favorite color is blue".
func ownedAttribute(words phrase.Words) (part Part, rest phrase.Words, ok bool) {
	for words.Is(0, "new", "current", "absolute", "all", "time") && !words.Is(1, "zone") {
		words = words[1:]
	}
	start, end, ok := attributeVerbs.Find(words)
	if !ok || start == 0 || end == len(words) {
		return Part{}, nil, false
	}
	rest = words[end:]
	part.Former = words.Is(start, "used")
	part.Negative = negations.Has(rest, 0) != part.Former
	rest = negations.Skip(rest)
	if words.Is(0, "favorite") {
		part.Sort, part.Object = Taste, objectEnds.Before(articles.Skip(rest))
		if words[start].Text != "are" {
			part.Key = favoriteKey(words[1:start])
		}
		return part, rest, true
	}
	for _, a := range nounAttributes {
		if nounEnd, ok := a.nouns.At(words, 0); ok && nounEnd == start && fitsNoun(a.key, rest) {
			part.Key, part.Object = a.key, replaced.Before(rest)
			return part, rest, true
		}
	}
	// Any other "my editor is Vim" names a key too, in case the policy lists it.
	if start <= 2 && len(rest) > 0 && len(rest) <= 3 && !described.Has(rest, 0) && (rest[0].Name() || rest[0].Number() || len(rest) == 1) {
		part.Key, part.Object, part.Custom = snakeCase(words[:start]), rest, true
		part.topic = terms(words[:start])
		return part, rest, true
	}
	return Part{}, nil, false
}

func snakeCase(words phrase.Words) string {
	parts := make([]string, len(words))
	for i, word := range words {
		parts[i] = word.Text
	}
	return strings.ReplaceAll(strings.Join(parts, "_"), "film", "movie")
}

var attributeVerbs = phrase.New(`be|'s now?`, `used to be`, `have? changed to`)

// fitsNoun tells "my car is a Honda" from "my car is in the shop".
func fitsNoun(key string, value phrase.Words) bool {
	switch {
	case len(value) == 0:
		return false
	case key == "vehicle" || key == "phone":
		return value.Is(0, "a", "an") && !described.Has(value, 0) || value[0].Name()
	case key == "home":
		return value[0].Name() || value.Is(0, "in") && len(value) > 1 && value[1].Name()
	case key == "birthday":
		return slices.ContainsFunc(value, func(w phrase.Word) bool { return w.Number() || w.Name() })
	case key == "email":
		return strings.Contains(value[0].Text, "@")
	}
	return !described.Has(value, 0)
}

func favoriteKey(what phrase.Words) string {
	what = favoriteEnds.Before(favoriteKinds.Skip(what))
	if len(what) == 0 || len(what) > 4 || what.Is(0, "thing", "part", "one", "way") {
		return ""
	}
	return "favorite_" + snakeCase(what)
}

var (
	favoriteKinds = phrase.New(`kind|type|sort of`)
	favoriteEnds  = phrase.New(`of_all|ever|right_now|now|at_the_moment|these_days|so_far|,|'s|and`)
)

// valueOf cuts a value from the words that go on to say when, where or why.
func valueOf(words phrase.Words) phrase.Words {
	if len(words) == 0 {
		return nil
	}
	return words[:1+len(valueEnds.Before(words[1:]))].Trim()
}

func hasTerms(value phrase.Words) bool { return len(terms(value)) > 0 }

func isNamed(value phrase.Words) bool { return slices.ContainsFunc(value, phrase.Word.Name) }

func isPlace(value phrase.Words) bool {
	if notPlaces.Has(value, 0) || value[0].Number() && len(value) == 1 {
		return false
	}
	return isNamed(value) && !value.Is(0, "a", "an", "my") || !determiners.Has(value, 0) && len(value) <= 3
}

func isEmployer(value phrase.Words) bool { return hasTerms(value) && !notEmployers.Has(value, 0) }

func isVehicle(value phrase.Words) bool { return !notVehicles.Has(value, 0) }

func isNickname(value phrase.Words) bool {
	return len(value) <= 3 && !notNicknames.Has(value, 0) && !value[0].Number()
}

func isLanguage(value phrase.Words) bool { return languages.In(value) }

func isAge(value phrase.Words) bool {
	digits := value[0].Numeral()
	return len(digits) <= 3 && strings.Trim(digits, "0123456789") == ""
}
