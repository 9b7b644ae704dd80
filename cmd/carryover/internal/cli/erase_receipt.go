package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) printReceipt(what string, receipt *pb.Receipt) {
	if receipt.GetDryRun() {
		a.out.Linef("Would erase %s at %s. Nothing has changed.", what, a.conn.addr)
	} else {
		a.out.Linef("Erased %s at %s.%s", what, a.conn.addr, when(!receipt.GetPurged(), " The purge goes on in the background."))
		a.out.Linef("Its entry in the ledger is %s.", receipt.GetId())
	}
	printLayers(a.out, receipt)
	if related := receipt.GetRelatedFactIds(); len(related) > 0 {
		a.out.Linef("")
		a.out.Linef("These facts mention the same things, and stay: %s", strings.Join(related, ", "))
	}
	a.out.Linef("")
	a.out.Linef("Beyond reach:")
	for _, beyond := range receipt.GetBeyondReach() {
		a.out.Linef("- %s%s", beyond.GetAdvice(), when(beyond.GetCount() > 0, fmt.Sprintf(" (%d)", beyond.GetCount())))
		for _, handle := range beyond.GetHandles() {
			a.out.Linef("    %s", joined(" ", handle.GetProvider(), cmp.Or(handle.GetConversationId(), handle.GetResponseId())))
		}
		for _, file := range beyond.GetFiles() {
			a.out.Linef("    %s", file)
		}
	}
}

func printLayers(out *show.Printer, receipt *pb.Receipt) {
	switch {
	case receipt.GetAlreadyDone():
		out.Notef("An earlier try had done it, so nothing is counted here.")
	case len(receipt.GetLayers()) == 0:
		out.Notef("Nothing is stored under that name; check the spelling.")
	default:
		out.Linef("")
		out.Table([]string{"LAYER", "DELETED", "REWRITTEN"}, rows(receipt.GetLayers(), func(l *pb.LayerCount) []string {
			return []string{l.GetLayer(), fmt.Sprint(l.GetDeleted()), fmt.Sprint(l.GetRewritten())}
		}))
	}
}
