package dates

import (
	"strings"
	"time"
)

var (
	weekdays = names[time.Weekday](time.Sunday, time.Saturday)
	months   = names[time.Month](time.January, time.December)
)

func names[T interface {
	~int
	String() string
}](first, last T) map[string]T {
	all := map[string]T{}
	for value := first; value <= last; value++ {
		all[strings.ToLower(value.String())] = value
	}
	return all
}

// shift names the day, week, weekend, month or year that lies n of them from
// today. Weeks start on Monday. It returns "" for any other unit.
func (s sentence) shift(unit string, n int) string {
	monday := s.today.AddDate(0, 0, -(int(s.today.Weekday())+6)%7)
	switch unit {
	case "day":
		return s.today.AddDate(0, 0, n).Format(time.DateOnly)
	case "week":
		return "week of " + monday.AddDate(0, 0, 7*n).Format(time.DateOnly)
	case "weekend":
		if n == 0 && s.tense < 0 && s.today.Before(monday.AddDate(0, 0, 5)) {
			n = -1 // "I went there this weekend", said on a Monday
		}
		return "weekend of " + monday.AddDate(0, 0, 7*n+5).Format(time.DateOnly)
	case "month":
		return s.today.AddDate(0, n, 1-s.today.Day()).Format("2006-01")
	case "year":
		return s.today.AddDate(n, 0, 1-s.today.Day()).Format("2006")
	}
	return ""
}

// named resolves the word after "last" (-1), "this" (0) or "next" (1).
func (s sentence) named(word string, direction int) string {
	if weekday, ok := weekdays[word]; ok {
		return s.shift("day", s.steps(int(weekday-s.today.Weekday()), 7, direction))
	}
	if month, ok := months[word]; ok {
		return s.shift("month", s.steps(int(month-s.today.Month()), 12, direction))
	}
	return s.shift(word, direction)
}

// steps returns the distance to the nearest place in a cycle, in a direction.
// With no direction the present counts, and then the sentence's tense decides.
func (s sentence) steps(difference, cycle, direction int) int {
	ahead := (difference + cycle) % cycle
	switch {
	case ahead == 0:
		return direction * cycle
	case direction < 0 || direction == 0 && s.tense < 0:
		return ahead - cycle
	}
	return ahead
}
