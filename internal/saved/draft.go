package saved

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/safegh/safegh/internal/checksum"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/xdg"
)

var errTooLarge = fmt.Errorf("it is more than %d MiB", maxSize>>20)

// A Draft is a copy of one working tree's work. The caller keeps it or discards it.
type Draft struct {
	snapshot
	dir    string
	size   int64
	copies int
}

// copySurveyed returns nil if nothing was copied. A deleted file alone is nothing to lose.
func copySurveyed(ctx context.Context, s *survey) (*Draft, error) {
	if len(s.Files)+len(s.Stashes) == 0 {
		return nil, nil //nolint:nilnil // nothing to save is no error
	}
	if err := os.MkdirAll(storeDir(), 0o700); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(storeDir(), draftPrefix)
	if err != nil {
		return nil, err
	}
	d, g := &Draft{snapshot: s.snapshot, dir: dir}, newGit(ctx, s.Root)
	d.Sums = map[string]uint32{}
	var own, ignored []*file
	for _, f := range s.Files {
		if s.ignored[string(f.Path)] {
			ignored = append(ignored, f)
		} else {
			own = append(own, f)
		}
	}
	// What matters most is copied first, in case there is no room or time for all.
	err = cmp.Or(d.copyWorking(ctx, own), d.copyStaged(g), d.copyStashes(g), d.copyWorking(ctx, ignored))
	d.Files = slices.DeleteFunc(d.Files, func(f *file) bool { return f.Work == nil && f.Staged == nil })
	if d.copies == 0 {
		d.Discard()
		return nil, err
	}
	return d, err
}

// copyWorking goes on past a file that cannot be copied, and returns the first such error.
func (d *Draft) copyWorking(ctx context.Context, files []*file) (first error) {
	for _, f := range files {
		if f.Work == nil {
			continue
		}
		err := ctx.Err()
		if f.Work = nil; err == nil {
			f.Work, err = d.copyFile(filepath.Join(d.Root, string(f.Path)))
		}
		first = cmp.Or(first, err)
	}
	return first
}

func (d *Draft) copyFile(path string) (*working, error) {
	info, err := os.Lstat(path)
	var content io.Reader
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return &working{}, nil
	case err != nil:
		return nil, err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		if err != nil {
			return nil, err
		}
		content = strings.NewReader(target)
	case !info.Mode().IsRegular():
		return nil, nil //nolint:nilnil // a pipe or a socket holds no work
	case info.Size() > maxSize-d.size:
		return nil, fmt.Errorf("with %s, %w", path, errTooLarge)
	default:
		f, err := xdg.OpenPlain(path, os.O_RDONLY)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		content = f
	}
	copied, err := d.store(content)
	if err != nil {
		return nil, err
	}
	return &working{Mode: info.Mode() & (fs.ModePerm | fs.ModeSymlink), Copy: copied}, nil
}

// store writes one content to the draft, if there is room for all of it, and returns its name there.
func (d *Draft) store(content io.Reader) (string, error) {
	copied := strconv.Itoa(d.copies)
	f, err := os.OpenFile(filepath.Join(d.dir, copied), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return "", err
	}
	room := maxSize - d.size
	sum := crc32.NewIEEE()
	size, err := io.Copy(io.MultiWriter(f, sum), io.LimitReader(content, room+1))
	if size > room {
		err = errTooLarge
	}
	if err = cmp.Or(err, f.Close()); err != nil {
		_ = os.Remove(f.Name())
		return "", err
	}
	d.Sums[copied] = sum.Sum32()
	d.size += size
	d.copies++
	return copied, nil
}

// output returns what a git command prints, as it prints it. Closing that ends the command.
func output(g git, in string, args ...string) io.ReadCloser {
	r, w := io.Pipe()
	go func() { w.CloseWithError(g.stream(strings.NewReader(in), w, args...)) }()
	return r
}

// copyStaged copies the staged contents, which git may collect once the index has let go of them.
func (d *Draft) copyStaged(g git) (err error) {
	var ids strings.Builder
	var wanted []*file
	for _, f := range d.Files {
		if f.Staged != nil && f.Staged.Blob != (blob{}) {
			wanted = append(wanted, f)
			ids.WriteString(f.Staged.Blob.ID + "\n")
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	out := output(g, ids.String(), "cat-file", "--batch=%(objectsize)")
	defer out.Close()
	batch := bufio.NewReader(out)
	for _, f := range wanted {
		if err == nil {
			f.Staged.Copy, err = d.storeNext(batch)
		}
		if err != nil {
			f.Staged = nil
		}
	}
	return err
}

// storeNext reads one object of git cat-file's: a line with its size, its content, and a newline.
func (d *Draft) storeNext(batch *bufio.Reader) (string, error) {
	line, err := batch.ReadString('\n')
	if err != nil {
		return "", err
	}
	size, err := strconv.ParseInt(strings.TrimSpace(line), 10, 64)
	if err != nil {
		return "", fmt.Errorf("git says: %s", strings.TrimSpace(line))
	}
	copied, err := d.store(io.LimitReader(batch, size))
	if err == nil {
		_, err = batch.Discard(1)
	}
	return copied, err
}

func (d *Draft) copyStashes(g git) (first error) {
	var copied []stash
	for _, one := range d.Stashes {
		objects, err := g.ownObjects(one.Commit)
		if err == nil {
			pack := output(g, objects+"\n", "pack-objects", "--stdout", "--quiet", "--window=0")
			one.Copy, err = d.store(pack)
			_ = pack.Close()
		}
		if err == nil {
			copied = append(copied, one)
		}
		first = cmp.Or(first, err)
	}
	d.Stashes = copied
	return first
}

// ownObjects lists what a commit needs and no branch or tag holds. It fails if any of that is missing.
func (g git) ownObjects(commit string) (string, error) {
	return g.run("rev-list", "--objects", "--no-object-names", commit, "--not", "--branches", "--tags", "--remotes", "--")
}

// Keep stores the draft for the time keep, and journals it. The caller gives the entry's action, detail and origin.
func (d *Draft) Keep(ctx context.Context, e journal.Entry, keep time.Duration) error {
	defer d.Discard()
	d.Expires = d.Time.Add(keep)
	list, err := json.Marshal(d.snapshot)
	if err != nil {
		return err
	}
	list = checksum.Add(list)
	size := strconv.AppendInt(nil, d.size+int64(len(list)), 10)
	for name, text := range map[string][]byte{listFile: list, sizeFile: size} {
		if err := os.WriteFile(filepath.Join(d.dir, name), text, 0o600); err != nil {
			return err
		}
	}
	e.Outcome, e.Target, e.Branch, e.Change = journal.Saved, d.Root, d.Branch, d.summary()
	if err := journal.AppendWithin(ctx, &e); err != nil {
		return err
	}
	kept := filepath.Join(storeDir(), e.ID)
	if err := os.Rename(d.dir, kept); err != nil {
		return err
	}
	return flush(ctx, kept, d.copies)
}

// Discard removes a draft that was not kept.
func (d *Draft) Discard() { _ = os.RemoveAll(d.dir) }
