// Package dates finds the days that a query names, in English or as ISO 8601.
package dates

import (
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Day counts calendar days from 1 January 1970.
type Day int32

// DayOf returns the day that t falls on in its own zone.
func DayOf(t time.Time) Day {
	const secondsPerDay = 24 * 60 * 60
	_, offset := t.Zone()
	seconds := t.Unix() + int64(offset)
	if seconds < 0 {
		seconds -= secondsPerDay - 1
	}
	return Day(seconds / secondsPerDay)
}

// Range is a run of days, with both ends included.
type Range struct{ First, Last Day }

// maxRanges bounds the work that a query full of dates can cause.
const maxRanges = 4

// Find returns the first few periods that text names, each as precise as it was
// written. Relative dates, and those without a year, look back from now.
func Find(text string, now time.Time) []Range {
	rest := words(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}))
	var (
		found    []Range
		previous string
	)
	for len(rest) > 0 && len(found) < maxRanges {
		period, used := calendarDate(previous, rest, now)
		if used == 0 {
			period, used = relativeDate(rest, now)
		}
		if used > 0 {
			found = append(found, period)
		}
		used = max(used, 1)
		previous, rest = rest[used-1], rest[used:]
	}
	return found
}

type words []string

// at returns a word, or "" past the end.
func (w words) at(i int) string {
	if i < len(w) {
		return w[i]
	}
	return ""
}

// calendarDate reads a date at the start of w, and returns how many words it took.
func calendarDate(previous string, w words, now time.Time) (Range, int) {
	if year := yearOf(w.at(0)); year != 0 {
		month, day := time.Month(number(w.at(1), 1, 12)), dayOf(w.at(2))
		switch {
		case month != 0 && day != 0:
			return period(year, month, day, now), 3
		case month != 0 && len(w.at(1)) == 2:
			return period(year, month, 0, now), 2
		case introducesDate[previous]:
			return Range{date(year, time.January, 1), date(year, time.December, 31)}, 1
		}
		return Range{}, 0
	}

	day, used := dayOf(w.at(0)), 0
	if day != 0 {
		if used++; w.at(used) == "of" {
			used++
		}
	}
	month := months[w.at(used)]
	if month == 0 {
		return Range{}, 0
	}
	if used++; day == 0 {
		if day = dayOf(w.at(used)); day != 0 {
			used++
		}
	}
	year := yearOf(w.at(used))
	switch {
	case year != 0:
		used++
	case day == 0 && !introducesDate[previous]:
		return Range{}, 0 // "may" and "march" are also verbs, "April" and "Jan" also names
	}
	return period(year, month, day, now), used
}

// period returns one day, or the whole month if day is zero. Without a year it
// is the latest that has begun.
func period(year int, month time.Month, day int, now time.Time) Range {
	if year == 0 {
		if year = now.Year(); date(year, month, max(day, 1)) > DayOf(now) {
			year--
		}
	}
	if day == 0 {
		return Range{date(year, month, 1), date(year, month+1, 0)}
	}
	return Range{date(year, month, day), date(year, month, day)}
}

// relativeDate is calendarDate for "yesterday", "last week" and "3 days ago".
func relativeDate(w words, now time.Time) (Range, int) {
	today := DayOf(now)
	switch {
	case w.at(0) == "yesterday", w.at(0) == "last" && w.at(1) == "night":
		return Range{today - 1, today - 1}, 1
	case w.at(0) == "last":
		return lastPeriod(w.at(1), now)
	case w.at(2) == "ago":
		count := max(number(w.at(0), 1, 999), counts[w.at(0)])
		if unit := unitDays[strings.TrimSuffix(w.at(1), "s")]; count != 0 && unit != 0 {
			then := today - Day(count)*unit
			return Range{then - unit/2, then + unit/2}, 3
		}
	}
	return Range{}, 0
}

func lastPeriod(name string, now time.Time) (Range, int) {
	since := func(day time.Weekday) Day { return DayOf(now) - Day((now.Weekday()-day+6)%7+1) }
	switch name {
	case "week":
		return Range{since(time.Sunday) - 6, since(time.Sunday)}, 2
	case "weekend":
		return Range{since(time.Sunday) - 1, since(time.Sunday)}, 2
	case "month":
		return period(now.Year(), now.Month()-1, 0, now), 2
	case "year":
		return Range{date(now.Year()-1, time.January, 1), date(now.Year(), time.January, 0)}, 2
	}
	for day := range time.Saturday + 1 {
		if strings.EqualFold(name, day.String()) {
			return Range{since(day), since(day)}, 2
		}
	}
	return Range{}, 0
}

func date(year int, month time.Month, day int) Day {
	return DayOf(time.Date(year, month, day, 0, 0, 0, 0, time.UTC))
}

// number returns the value of word if it is within the bounds, else zero.
func number(word string, least, most int) int {
	if word == "" || word[0] > '9' {
		return 0
	}
	if n, err := strconv.Atoi(word); err == nil && least <= n && n <= most {
		return n
	}
	return 0
}

func yearOf(word string) int { return number(word, 1900, 2199) }

func dayOf(word string) int {
	for _, suffix := range []string{"st", "nd", "rd", "th"} {
		word = strings.TrimSuffix(word, suffix)
	}
	return number(word, 1, 31)
}

var (
	introducesDate = map[string]bool{
		"in": true, "during": true, "of": true, "last": true, "early": true, "mid": true, "late": true,
	}
	unitDays = map[string]Day{"day": 1, "week": 7, "month": 30, "year": 365}
	counts   = map[string]int{
		"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6,
		"seven": 7, "eight": 8, "nine": 9, "ten": 10, "eleven": 11, "twelve": 12,
	}
	months = func() map[string]time.Month {
		names := map[string]time.Month{"sept": time.September}
		for month := time.January; month <= time.December; month++ {
			name := strings.ToLower(month.String())
			names[name], names[name[:3]] = month, month
		}
		return names
	}()
)
