package main

import (
	"context"
	"fmt"
	"regexp"

	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

const maxNotes = 500 // in one submission

var aboutOneself = regexp.MustCompile(`\b(?:I|My|We|Our)\b[^.!?\n]{1,300}[.!]`)

// summarize is where you would call your model. This stand-in notes each English
// sentence in which users speak of themselves, and its summary only counts.
//
// A note is a proposal. The server's policy looks for its quote in the event
// that it cites, and decides whether to keep it.
func summarize(_ context.Context, lease *pb.Lease) (notes []*pb.Note, summary string, err error) {
	for _, event := range lease.Events {
		if event.Role != "user" {
			continue
		}
		for _, sentence := range aboutOneself.FindAllString(event.Text, maxNotes-len(notes)) {
			notes = append(notes, &pb.Note{Text: sentence, Quote: sentence, EventId: event.Id})
		}
	}
	return notes, fmt.Sprintf("Turns: %d. Statements by users about themselves: %d.", len(lease.Events), len(notes)), nil
}
