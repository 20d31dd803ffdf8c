package shell

// A StreamKind says where a stream leads.
type StreamKind int

// The kinds of stream.
const (
	Agent   StreamKind = iota // the agent's own: output is shown to it
	Null                      // the null device, or closed
	File                      // at Path
	Pipe                      // to Readers
	Capture                   // into a word, by $(…) or <(…)
	Here                      // a heredoc or here-string
)

// A Stream is a standard stream, shared by the commands at its ends.
type Stream struct {
	Kind    StreamKind
	Path    string
	Spelled string // of a file that is written, as in [Command.Spelled]
	Appends bool   // to what the file held before the line
	Readers []*Command
	// Reveal undoes the redirections that lead to a Null stream.
	Reveal []Edit

	text   []byte
	origin Origin
	typed  Span // the text of a heredoc or here-string

	replaces *Stream // what the line had put in the same file before
	since    int     // how many commands had started by then
}

// Content returns what the stream holds, as far as the line shows.
func (s *Stream) Content() Word { return Word{Text: string(s.text), At: s.typed, Origin: s.origin} }

func (s *Stream) write(w Word) {
	if s.Kind != Agent && s.Kind != Null {
		s.text = append(s.text, w.Text...)
		s.origin.add(w.Origin)
	}
}

// Origin is that of Content, without the cost of copying the text.
func (s *Stream) Origin() Origin { return s.origin }
