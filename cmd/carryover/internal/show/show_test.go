package show

import (
	"encoding/json"
	"errors"
	"flag"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

const harmful = "\x00\a\b\r\x1b\x7f\u0085\u009b\u009d\u061c\u200f\u202e\u2066\u2028"

func anyText() *rapid.Generator[string] {
	pieces := append(strings.Split(harmful, ""), "\n", "\t", "a", " ", `"`, `\`, "[31m", "京都", "e\u0301", "👩\u200d👩\u200d👧")
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 60), func(parts []string) string { return strings.Join(parts, "") })
}

func printed(width int, use func(*Printer)) string {
	var out strings.Builder
	use(&Printer{Out: &out, Err: &out, Width: width})
	return out.String()
}

func TestNothingHarmfulIsPrinted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := anyText().Draw(t, "text") + "\x9b"
		out := printed(rapid.IntRange(1, 100).Draw(t, "width"), func(p *Printer) {
			p.Linef("%s", text)
			p.Notef("%s", text)
			p.Text(text)
			p.Raw(text)
			p.Fields([]Field{{text, text}})
			p.Table([]string{"A", "B"}, [][]string{{text, text}})
			require.NoError(t, p.JSON(text))
		})
		assert.False(t, strings.ContainsAny(out, harmful), "%q", out)
		assert.True(t, utf8.ValidString(out))
	})
}

func TestEscapesAreReadableAndSpareOrdinaryText(t *testing.T) {
	assert.Equal(t, `a\x1b[2J\n\u202eb`, Line("a\x1b[2J\n\u202eb"))
	assert.Equal(t, "a\n\tb\\rc", Block("a\r\n\tb\rc"))
	const ordinary = "مرحبا, 京都, 👩\u200d👩\u200d👧, it's \"fine\""
	assert.Equal(t, ordinary, Line(ordinary))
}

func TestJSONKeepsItsMeaning(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := anyText().Draw(t, "text")
		out := printed(0, func(p *Printer) { require.NoError(t, p.JSON(&pb.Fact{Text: text})) })
		var got struct{ Text string }
		require.NoError(t, json.Unmarshal([]byte(out), &got))
		assert.Equal(t, text, got.Text)
		assert.False(t, strings.ContainsAny(out, harmful))
	})
}

func TestTable(t *testing.T) {
	long := strings.Repeat("word ", 10)
	table := func(p *Printer) {
		p.Table([]string{"CITY", "N", "TEXT"}, [][]string{{"京都市", "", long}, {"Oslo", "2", "ok"}})
	}
	assert.Equal(t, "CITY    N  TEXT\n京都市  -  "+long+"\nOslo    2  ok\n", printed(0, table), "piped")
	assert.Equal(t, "CITY    N  TEXT\n京都市  -  "+long[:38]+"…\nOslo    2  ok\n", printed(50, table), "cut")
	assert.Equal(t, "CITY    N\n    TEXT\n京都市  -\n    "+long[:25]+"…\nOslo    2\n    ok\n", printed(30, table), "narrow")
}

func TestTableFitsTheTerminal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, text := rapid.IntRange(10, 90).Draw(t, "width"), anyText().Draw(t, "text")
		out := printed(width, func(p *Printer) { p.Table([]string{"ID", "TEXT"}, [][]string{{"京都", text}}) })
		for line := range strings.Lines(out) {
			assert.LessOrEqual(t, uniseg.StringWidth(line), width, line)
		}
	})
}

func TestRawIsExactWhenPiped(t *testing.T) {
	assert.Equal(t, harmful, printed(0, func(p *Printer) { p.Raw(harmful) }))
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.ErrUnsupported }

func TestAFailedWriteIsRemembered(t *testing.T) {
	p := Printer{Out: fullDisk{}}
	p.Linef("a key that is shown once")
	assert.ErrorIs(t, p.Failure(), errors.ErrUnsupported)
}

func TestValues(t *testing.T) {
	assert.Equal(t, "nothing-to-store", Enum(pb.DigestStatus_DIGEST_STATUS_NOTHING_TO_STORE))
	assert.Empty(t, Enum(pb.Kind_KIND_UNSPECIFIED))
	assert.Equal(t, "99", Enum(pb.Kind(99)), "from a newer server")
	for d, want := range map[time.Duration]string{-time.Hour: "now", 90 * time.Second: "1m", 23 * time.Hour: "23h", 49 * time.Hour: "2d", 1100 * 24 * time.Hour: "3y"} {
		assert.Equal(t, want, Age(d))
	}
}
