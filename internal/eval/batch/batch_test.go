package batch

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func TestSplitIsBoundedByCountAndBytes(t *testing.T) {
	sizes := func(events ...*pb.Event) (n []int) {
		for part := range Split(events) {
			n = append(n, len(part))
		}
		return n
	}
	small, third, huge := &pb.Event{Text: "hi"}, &pb.Event{Payload: make([]byte, maxBytes/3)}, &pb.Event{Payload: make([]byte, 2*maxBytes)}

	assert.Empty(t, sizes())
	assert.Equal(t, []int{1000}, sizes(slices.Repeat([]*pb.Event{small}, 1000)...))
	assert.Equal(t, []int{1000, 1000, 1}, sizes(slices.Repeat([]*pb.Event{small}, 2001)...))
	assert.Equal(t, []int{2, 2}, sizes(third, third, third, small))
	assert.Equal(t, []int{1, 1, 1}, sizes(huge, small, huge))
}
