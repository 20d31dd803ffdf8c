package session

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/safegh/safegh/hook/internal/event"
)

// judgedKept is more than the tool calls that an agent starts at once.
const judgedKept = 32

// Judged says which of an agent's entries has judged an event.
type Judged struct {
	Payload string `json:"payload"` // its digest
	Entry   string `json:"entry"`
}

func digest(payload []byte) string { return fmt.Sprintf("%.16x", sha256.Sum256(payload)) }

// JudgedElsewhere reports whether another entry than this one has judged the very same payload.
func JudgedElsewhere(e event.Event, entry string, payload []byte) bool {
	wanted := digest(payload)
	return slices.ContainsFunc(Read(e).Judged, func(j Judged) bool { return j.Payload == wanted && j.Entry != entry })
}

// NoteJudged spares the other entries an event. If it fails, they only judge it again.
func NoteJudged(e event.Event, entry string, payload []byte) {
	_ = Update(e, func(s *State) {
		s.Judged = append(s.Judged, Judged{Payload: digest(payload), Entry: entry})
		s.Judged = s.Judged[max(0, len(s.Judged)-judgedKept):]
	})
}
