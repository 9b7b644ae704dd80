package dates_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/carryover-memory/carryover/writepolicy/internal/dates"
)

// It is Monday in this zone, and still Sunday in UTC.
var said = time.Date(2021, 3, 1, 0, 30, 0, 0, time.FixedZone("", 9*3600))

func TestResolveAddsTheDate(t *testing.T) {
	for _, want := range []string{
		"I ran a marathon yesterday (2021-02-28).",
		"Yesterday (2021-02-28) I baked, and tomorrow morning (2021-03-02) I fly.",
		"We spoke the day before yesterday (2021-02-27)",
		"I slept badly last night (2021-02-28) and woke early this morning (2021-03-01).",
		"I moved last month (2021-02), married last year (2020) and retire next year (2022).",
		"My exam is next week (week of 2021-03-08).",
		"We camped last weekend (weekend of 2021-02-27).",
		"I painted the shed this weekend (weekend of 2021-02-27).",
		"I'm sailing this weekend (weekend of 2021-03-06).",
		"I quit last Monday (2021-02-22) and start next Friday (2021-03-05).",
		"I saw her on Thursday (2021-02-25).",
		"I will see her on Thursday (2021-03-04).",
		"It closed this past Saturday (2021-02-27).",
		"I adopted him 3 days ago (2021-02-26), two weeks ago (week of 2021-02-15) or a year ago (2020).",
		"I'm moving in two months (2021-05).",
		"It opens ten days from now (2021-03-11).",
		"We met last November (2020-11).",
	} {
		assert.Equal(t, want, dates.Resolve(dates.Strip(want), said))
		assert.Equal(t, want, dates.Resolve(want, said.AddDate(1, 0, 0)), "resolving again changes nothing")
	}
}

func TestResolveLeavesTheRestAlone(t *testing.T) {
	for _, text := range []string{
		"I visited Peru in 2026.", "These days I cycle.", "Deploys happen on Tuesdays.", "The bins go out on Friday.",
		"It was my last year at college.", "I read a lot in the last month.", "I left a few days ago.", "I left twenty five years ago.",
		"I spend like there's no tomorrow.", "I read USA Today.", "I built it in two weeks.", "This may help.", "Open /reports/today now.",
		"We leave the last week of June.", "I flew on Friday 5 June.", "I left 2.5 years ago.",
	} {
		assert.Equal(t, text, dates.Resolve(text, said))
	}
	assert.Equal(t, "I ran yesterday", dates.Resolve("I ran yesterday", time.Time{}))
}

func TestMonthsDoNotOverflow(t *testing.T) {
	assert.Equal(t, "last month (2024-02)", dates.Resolve("last month", time.Date(2024, 3, 31, 9, 0, 0, 0, time.UTC)))
}
