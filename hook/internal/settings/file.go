package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/textfile"
)

const byteOrderMark = "\ufeff"

// A File is one file of a plan. After the first error it ignores all edits, and
// the plan leaves it alone.
type File struct {
	Path string

	existed bool
	mode    fs.FileMode
	before  string // as it is on disk
	backup  string // the original, if Undo went back to it
	record  record

	backupPath string
	noBackup   bool

	text                    string // as planned, without a byte order mark
	wanted, undone, deleted bool
	err                     error
}

func read(path string, rec *record) *File {
	f := &File{Path: path}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return f
	}
	var text []byte
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	case info.Size() > textfile.MaxSize:
		err = fmt.Errorf("it is larger than %d MB", textfile.MaxSize>>20)
	default:
		f.mode = info.Mode().Perm()
		if text, err = os.ReadFile(path); slices.Contains(text, 0) {
			err = errors.New("it holds NUL bytes, as UTF-16 does, and agents read only UTF-8")
		}
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	f.existed, f.before, f.err = true, string(text), err
	f.text = strings.TrimPrefix(f.before, byteOrderMark)
	if rec != nil {
		f.record = *rec
	}
	return f
}

// Err says, naming the file, why it cannot be read or edited.
func (f *File) Err() error {
	if f.err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", f.Path, f.err)
}

// Refuse leaves the file alone, for a reason that the caller found.
func (f *File) Refuse(reason error) {
	if f.wanted = true; f.err == nil {
		f.err = reason
	}
}

// Text returns the file as planned.
func (f *File) Text() string { return f.text }

func (f *File) after() string {
	if !f.deleted && strings.HasPrefix(f.before, byteOrderMark) {
		return byteOrderMark + f.text
	}
	return f.text
}

func (f *File) changed() bool {
	removed := f.deleted && f.existed
	return f.err == nil && (removed || f.after() != f.before)
}

// asWritten reports whether nobody has changed the file since safegh did.
func (f *File) asWritten() bool { return f.record.Written == digest(f.before) }

func (f *File) restored() bool { return f.backup != "" && f.backup == f.after() }

// newline returns the line ending that text uses.
func newline(text string) string {
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}

// Assume has Undo treat a file that somebody else's safegh wrote as if it had got the additions of model.
func (f *File) Assume(model *File) { f.record = record{Created: true, Added: model.record.Added} }

// Undo takes back what the receipt says was added, and any block. It first
// calls remove, if that is not nil, for what the caller can recognise by itself.
// A file that is still as safegh left it gets its original bytes back.
func (f *File) Undo(remove func()) {
	if f.wanted, f.undone = true, true; f.err != nil {
		return
	}
	added := f.record.Added
	if f.asWritten() && f.record.Original != "" {
		if backup := read(f.backupPath, nil); f.record.Original == digest("") {
			f.text, added = "", nil
		} else if f.record.Original == digest(backup.before) {
			f.text, f.backup, added = backup.text, backup.before, nil
		}
	}
	if remove != nil {
		remove()
	}
	for _, a := range slices.Backward(added) {
		f.takeBack(a)
	}
	hadUnrecordedBlock := f.removeBlock() && f.record.Written == ""
	ours := hadUnrecordedBlock || f.record.Created
	if rest := strings.Join(strings.Fields(f.text), ""); ours && (rest == "" || rest == "{}" || rest == frontMatter) {
		f.text, f.deleted = "", true
	}
}
