package telemetry

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheManualListsEveryMetricAndNoOther(t *testing.T) {
	all := New(nil)
	all.WatchVitals(nil)
	all.WatchBacklog(nil)
	all.WatchDatabase(nil)
	described := make(chan *prometheus.Desc, 1000)
	all.registry.Describe(described)
	close(described)
	var defined, names, listed []string
	for desc := range described {
		if m := regexp.MustCompile(`fqName: "carryover_(\w+)".*variableLabels: \{(.*?)\}`).FindStringSubmatch(desc.String()); m != nil {
			defined, names = append(defined, m[1]+" "+m[2]), append(names, m[1])
		}
	}
	require.NotEmpty(t, defined)

	manual, err := os.ReadFile("../../docs/monitoring.md")
	require.NoError(t, err)
	for _, row := range regexp.MustCompile("(?m)^\\| `carryover_(\\w+)` \\|(.*?)\\|").FindAllStringSubmatch(string(manual), -1) {
		listed = append(listed, row[1]+" "+strings.NewReplacer("`", "", " ", "").Replace(row[2]))
	}
	assert.ElementsMatch(t, defined, listed)
	for _, mention := range regexp.MustCompile(`carryover_(\w+?)(_bucket|_count|_sum)?\b`).FindAllStringSubmatch(string(manual), -1) {
		assert.Contains(t, names, mention[1])
	}
}
