package settings

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/safegh/safegh/internal/xdg"
)

// A receipt says what a plan has added, over all its runs. It holds no copy
// of the user's files, in which there may be tokens.
type receipt struct {
	Name    string             `json:"name"`
	Files   map[string]*record `json:"files"`
	Folders []string           `json:"folders,omitempty"` // that were made for them, outermost first

	path string
}

// A record is the part of a receipt that is about one file.
type record struct {
	Created bool       `json:"created,omitempty"`
	Added   []addition `json:"added,omitempty"`
	// The digests of the file before the first change and after the last. Original
	// is dropped once someone else has written the file in between.
	Original string `json:"original,omitempty"`
	Written  string `json:"written"`
}

type addition struct {
	Kind  string `json:"kind"`
	Path  Path   `json:"path"` // of keys only
	Value any    `json:"value,omitempty"`
	// For is the element of the same list for whose sake this one was added, if any.
	For any `json:"for,omitempty"`
}

// The kinds of addition, and when each is taken back.
const (
	container = "container" // once it is empty
	element   = "element"   // of the list at Path: if it is still there
	member    = "member"    // if it still has its value
	header    = "header"    // once it is the only key left
	spread    = "spread"    // a value that became an object or a list: once that is as it was made
)

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func receiptDir() string { return xdg.Receipts.Dir() }

// Receipts returns the names of the plans that are applied and not undone.
func Receipts() (names []string) {
	files, _ := os.ReadDir(receiptDir()) // no folder, no receipts
	for _, file := range files {
		var r receipt
		if text, err := os.ReadFile(filepath.Join(receiptDir(), file.Name())); err == nil && json.Unmarshal(text, &r) == nil {
			names = append(names, r.Name)
		}
	}
	return names
}

func loadReceipt(name string) (receipt, error) {
	// A name may hold a path, and so be too long for a file's.
	file := fmt.Sprintf("%.40s-%.12s.json", url.PathEscape(name), digest(name))
	r := receipt{Name: name, path: filepath.Join(receiptDir(), file)}
	text, err := os.ReadFile(r.path)
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return r, fmt.Errorf("%s, the record of what safegh added, cannot be read (%w); without that file, "+
			"uninstall removes the hook and leaves the allow rules", r.path, err)
	}
	return r, nil
}

// keep records f, which is about to be written into folders that are about to be made.
func (r *receipt) keep(f *File, folders []string) error {
	rec := f.record
	switch {
	case rec.Written == "":
		rec.Created, rec.Original = !f.existed, digest(f.before)
	case !f.asWritten():
		rec.Original = ""
	}
	rec.Written = digest(f.after())
	if r.Files == nil {
		r.Files = map[string]*record{}
	}
	r.Files[f.Path] = &rec
	r.Folders = append(r.Folders, folders...)
	return r.save()
}

// forget drops a file's record. With the last go the receipt and its empty folders.
func (r *receipt) forget(path string) error {
	if _, ok := r.Files[path]; !ok {
		return nil
	}
	if delete(r.Files, path); len(r.Files) > 0 {
		return r.save()
	}
	r.removeFolders()
	return os.Remove(r.path)
}

func (r *receipt) removeFolders() {
	for _, folder := range slices.Backward(r.Folders) {
		_ = os.Remove(folder) // one that is in use stays
	}
}

func (r *receipt) save() error {
	if err := os.MkdirAll(filepath.Dir(r.path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(r.path, []byte(encode(r, "", "  ")+"\n"), 0o600)
}
