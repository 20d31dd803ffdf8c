package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// descriptors holds the streams that a shell has open, by number. The first three are never nil.
type descriptors [10]*Stream

// redirect returns the streams after redirs, applied from left to right.
func (w *walker) redirect(f frame, redirs []*syntax.Redirect) *descriptors {
	streams := *f.streams
	for _, r := range redirs {
		var stream *Stream
		fds := []int{1}
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			fds, stream = []int{0}, w.heredoc(f, r)
		case syntax.WordHdoc:
			fds, stream = []int{0}, &Stream{Kind: Here, typed: f.source.span(r.Word)}
			word := w.literal(f, r.Word)
			stream.write(word.With(word.Text + "\n"))
		case syntax.RdrIn, syntax.RdrInOut, syntax.DplIn:
			fds, stream = []int{0}, w.openInput(f, w.literal(f, r.Word).Text)
		default:
			target := w.literal(f, r.Word).Text
			_, notNumber := strconv.Atoi(target)
			switch {
			case r.Op == syntax.DplOut && target == "-":
				target = "/dev/null"
			case r.Op == syntax.DplOut && notNumber == nil:
				target = "/dev/fd/" + target
			case r.Op == syntax.RdrAll, r.Op == syntax.AppAll, r.Op == syntax.DplOut && r.N == nil: // &>, &>> and >&file
				fds = []int{1, 2}
			}
			stream = w.openOutput(f, &streams, target, r.Op == syntax.AppOut || r.Op == syntax.AppAll)
		}
		if r.N != nil {
			fd, err := strconv.Atoi(r.N.Value)
			if err != nil || fd >= len(streams) {
				continue
			}
			fds = []int{fd}
		}
		if stream.Kind == Null && fds[0] > 0 {
			noteDiscard(stream, f.source.span(r), fds, &streams, f.streams)
		}
		for _, fd := range fds {
			streams[fd] = stream
		}
	}
	return &streams
}

func (w *walker) heredoc(f frame, r *syntax.Redirect) *Stream {
	stream, body := &Stream{Kind: Here}, Word{}
	if r.Hdoc != nil {
		delimiter := f.source.of(r.Word)
		bare := strings.NewReplacer(`'`, "", `"`, "", `\`, "").Replace(delimiter)
		if delimiter != bare { // quoted, so nothing in it is expanded
			body.Text = r.Hdoc.Lit()
		} else {
			body = w.document(f, r.Hdoc)
		}
		stream.typed = f.source.span(r.Hdoc)
	}
	if r.Op == syntax.DashHdoc {
		lines := strings.SplitAfter(body.Text, "\n")
		for i, line := range lines {
			lines[i] = strings.TrimLeft(line, "\t")
		}
		body.Text = strings.Join(lines, "")
	}
	stream.write(body)
	return stream
}

func isNull(path string) bool {
	return slices.Contains([]string{"/dev/null", "/dev/zero"}, path)
}

// openInput returns a stream with what the line has put in the file, if anything.
func (w *walker) openInput(f frame, name string) *Stream {
	refuseUnlisted(name)
	path := Path(f.dir, name)
	if isNull(path) {
		return &Stream{Kind: Null}
	}
	stream := &Stream{Kind: File, Path: path}
	stream.write(w.fileContent(f, name))
	return stream
}

func (w *walker) fileContent(f frame, name string) Word {
	if name == "-" || name == "/dev/stdin" {
		return f.streams[0].Content()
	}
	content := cmp.Or(w.files[Path(f.dir, name)], &Stream{text: []byte(Unknown)}).Content()
	w.spend(0, len(content.Text))
	return content
}

func (w *walker) openOutput(f frame, streams *descriptors, name string, appends bool) *Stream {
	refuseUnlisted(name)
	path := Path(f.dir, name)
	switch fd, err := strconv.ParseUint(strings.TrimPrefix(path, "/dev/fd/"), 10, 8); {
	case isNull(path) || strings.EqualFold(name, "nul"):
		return &Stream{Kind: Null}
	case path == "/dev/stdout":
		return streams[1]
	case path == "/dev/stderr":
		return streams[2]
	case err == nil && int(fd) < len(streams) && streams[fd] != nil:
		return streams[fd]
	case path == "/dev/tty" || strings.HasPrefix(path, "/dev/fd/"):
		return &Stream{}
	}
	if earlier := w.files[path]; appends && earlier != nil {
		return earlier
	}
	stream := &Stream{
		Kind: File, Path: path, Spelled: Spelled(f.dir, name), Appends: appends,
		replaces: w.files[path], since: len(w.Commands),
	}
	if appends {
		stream.write(Word{Text: Unknown + "\n"}) // what it already holds
	}
	if !f.remote {
		w.files[path], w.Written = stream, append(w.Written, stream)
	}
	return stream
}
