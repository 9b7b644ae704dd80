package claim

import "github.com/carryover-memory/carryover/writepolicy/internal/phrase"

var (
	appraises = phrase.New(`find|found|finding|think|thought|say|consider`)
	praise    = phrase.New(`be|was|would_be? so? amazing|wonderful|great|interesting|fascinating|exciting|captivating|beautiful|relaxing|delicious|appealing|romantic|exotic|fun|brilliant|charming|my_favorite|the_best|the_greatest|a_genius|perfect|cool|awesome|fantastic|incredible|ideal|lovely`)
	blame     = phrase.New(`be|was|would_be? so|kind_of|a_little|rather? ` + faults)
)

// appraisal reads "find opera dull" and "used to think opera was wonderful" as tastes.
func (p *Part) appraisal(words phrase.Words) bool {
	if !appraises.Has(words, 0) || !p.Former && !words.Is(0, "find", "found", "finding") {
		return false
	}
	liked, disliked := praise.Before(words), blame.Before(words)
	end := min(len(liked), len(disliked))
	if end < 2 || end == len(words) || words.Is(1, "i", "that", "myself", "it") || !p.Former && words.Is(1, "a", "some") {
		return false
	}
	p.Sort, p.Object, p.Negative = Taste, words[1:end], p.Negative != (len(disliked) < len(liked))
	return true
}

var (
	successors   = phrase.New(`to|for|in|last|this|after|yesterday|on|with|as_of|because|#_*_ago|#_$`)
	destinations = phrase.List(`to toward towards`)
	notTastes    = phrase.List(`to at in on for with by here there work duty today tomorrow the_moon # next this`)
	fans         = phrase.New(`fan|lover|buff|junkie|enthusiast|addict $|now|anymore|these|for|any`)
	degrees      = phrase.List(`big huge massive lifelong avid great real devoted`)
	frames       = []struct {
		verbs          *phrase.Set
		sort           Sort
		negative, ends bool
	}{
		{tiresOf, Taste, true, true},
		{dislikes, Taste, true, false},
		{likes, Taste, false, false},
		{stops, Dropped, true, true},
		{leaves, Parted, true, true},
		{closes, Closed, true, true},
	}
)

// aboutThing reads a clause whose subject is the thing judged or ended.
func aboutThing(words phrase.Words) (part Part, said phrase.Words, ok bool) {
	if start, _, ok := formerVerdicts.Find(words); ok && start > 0 && !persists.In(words) {
		return Part{Sort: Taste, Negative: true, Former: true, Ends: true, Object: words[:start]}, words[:start], true
	}
	if start, end, ok := goodVerdicts.Find(words); ok && start > 0 {
		part = Part{Sort: Taste, Object: words[:start], bygone: words.Is(start, "was")}
		if what := objectEnds.Before(words[end:]); words.Is(end-1, "favorite") && len(what) > 0 && !words.Is(start, "was") {
			part.Key = favoriteKey(what)
		}
		return part, words[:start], true
	}
	if start, _, ok := badVerdicts.Find(words); ok && start > 0 {
		return Part{Sort: Taste, Negative: true, Ends: noLonger.In(words), Object: words[:start]}, words[:start], true
	}
	if start, _, ok := banned.Find(words); ok && start > 0 {
		return Part{Negative: true, Ends: noLonger.In(words), Object: words[:start]}, words[:start], true
	}
	if start, _, ok := closed.Find(words); ok && start > 0 {
		return Part{Sort: Closed, Negative: true, Ends: true, Object: words[:start]}, words, true
	}
	part, ok = listed(words)
	return part, words, ok
}

// listed reads an order to put something on a list, or to take it off.
func listed(words phrase.Words) (Part, bool) {
	if verb, ok := unlists.At(words, 0); ok {
		if item := fromList.Before(words[verb:]); len(item) < len(words)-verb {
			part := Part{Sort: Closed, Negative: true, Ends: true, Object: item}
			if favorites.In(words) {
				part.Sort = Taste
			}
			return part, true
		}
	}
	if item := marksOff.Before(words); words.Is(0, "mark") && len(item) < len(words) {
		return Part{Sort: Closed, Negative: true, Ends: true, Object: item[1:]}, true
	}
	if item := toList.Before(words); enlists.Has(words, 0) && len(item) > 1 && len(item) < len(words) {
		return Part{Wish: true, Object: item[1:]}, true
	}
	return Part{}, false
}
