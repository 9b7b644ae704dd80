// Package batch splits events into what one append can carry.
package batch

import (
	"iter"

	"google.golang.org/protobuf/proto"

	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// maxBytes is far below a request's limit, so that no one call takes long.
const maxBytes = 4 << 20

// Split yields the events in order. One that is larger than a batch goes alone.
func Split(events []*pb.Event) iter.Seq[[]*pb.Event] {
	return func(yield func([]*pb.Event) bool) {
		start, bytes := 0, 0
		for i, event := range events {
			size := proto.Size(event)
			if i > start && (i-start == memory.MaxBatchEvents || bytes+size > maxBytes) {
				if !yield(events[start:i]) {
					return
				}
				start, bytes = i, 0
			}
			bytes += size
		}
		if start < len(events) {
			yield(events[start:])
		}
	}
}
