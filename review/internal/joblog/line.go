package joblog

import (
	"bufio"
	"errors"
	"regexp"
	"strings"

	"github.com/safegh/safegh/internal/printable"
)

const (
	bufferSize = 16 << 10
	// Of a longer line, this many bytes are kept of its start and of its end.
	keptStart, keptEnd = 280, 120
	ellipsis           = " … "
)

// readLine returns the next line. Of one that overflows the buffer, it drops the middle.
func readLine(r *bufio.Reader) (string, error) {
	piece, err := r.ReadSlice('\n')
	start := string(piece)
	var previous, last []byte
	for errors.Is(err, bufio.ErrBufferFull) {
		piece, err = r.ReadSlice('\n')
		previous, last = last, append(previous[:0], piece...)
	}
	return start + string(previous) + string(last), err
}

// cutTimestamp splits off the time that the runner puts before a line. A byte order mark may precede any line.
func cutTimestamp(raw string) (stamp, rest string) {
	const shortest = len("2006-01-02T15:04:05Z")
	line := strings.TrimRight(strings.TrimPrefix(raw, "\ufeff"), "\r\n")
	stamp, rest, _ = strings.Cut(line, " ")
	if len(stamp) >= shortest && stamp[len("2006-01-02")] == 'T' && strings.HasSuffix(stamp, "Z") {
		return stamp, rest
	}
	return "", line
}

// escapes matches colours and cursor moves, links and titles, and the choice of a character set.
var escapes = regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\)|[()][0-9A-B])`)

// clean returns what a reader would see of a line, shortened.
func clean(text string) string {
	// A progress bar draws over itself.
	text = text[strings.LastIndexByte(text, '\r')+1:]
	if strings.Contains(text, "\x1b") {
		text = escapes.ReplaceAllString(text, "")
	}
	text = strings.TrimRight(printable.Text(text), " \t")
	if len(text) > keptStart+len(ellipsis)+keptEnd {
		return strings.ToValidUTF8(text[:keptStart]+ellipsis+text[len(text)-keptEnd:], "")
	}
	return text
}
