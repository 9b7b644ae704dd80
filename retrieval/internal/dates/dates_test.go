package dates

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestFind(t *testing.T) {
	now := time.Date(2026, time.June, 17, 12, 0, 0, 0, time.UTC) // a Wednesday
	format := func(d Day) string { return time.Unix(int64(d)*24*60*60, 0).UTC().Format(time.DateOnly) }
	for text, want := range map[string]string{
		"what happened on 7 May, 2023?":  "2023-05-07/2023-05-07",
		"on the 21st of Sept 2024":       "2024-09-21/2024-09-21",
		"March 3rd, 2025":                "2025-03-03/2025-03-03",
		"2024-02-29":                     "2024-02-29/2024-02-29",
		"2024-02":                        "2024-02-01/2024-02-29",
		"february 2023":                  "2023-02-01/2023-02-28",
		"in 2025":                        "2025-01-01/2025-12-31",
		"in May or in August":            "2026-05-01/2026-05-31 2025-08-01/2025-08-31",
		"on June 18":                     "2025-06-18/2025-06-18",
		"yesterday":                      "2026-06-16/2026-06-16",
		"last Wednesday":                 "2026-06-10/2026-06-10",
		"last week":                      "2026-06-08/2026-06-14",
		"last weekend":                   "2026-06-13/2026-06-14",
		"last month":                     "2026-05-01/2026-05-31",
		"last year":                      "2025-01-01/2025-12-31",
		"3 days ago":                     "2026-06-14/2026-06-14",
		"two weeks ago":                  "2026-05-31/2026-06-06",
		"may I ask April about my march": "",
		"a key of 4096 bits, port 2049":  "",
		"my last name, long ago":         "",
		"":                               "",
	} {
		var got []string
		for _, r := range Find(text, now) {
			got = append(got, format(r.First)+"/"+format(r.Last))
		}
		assert.Equal(t, want, strings.Join(got, " "), text)
	}
	assert.Len(t, Find(strings.Repeat("yesterday ", 1000), now), maxRanges)
}

func TestDayOfUsesTheTimesOwnZone(t *testing.T) {
	evening := time.Date(1969, time.December, 31, 22, 0, 0, 0, time.FixedZone("", -5*60*60))
	assert.Equal(t, Day(-1), DayOf(evening))
	assert.Equal(t, Day(0), DayOf(evening.UTC()))
}
