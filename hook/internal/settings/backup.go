package settings

import (
	"net/url"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// The suffix keeps a backup out of the *.json and *.js that agents load.
const backupSuffix = ".safegh-backup"

// Shelve has the backups of the files under root kept in the folder shelf, and not beside them.
func (p *Plan) Shelve(root, shelf string) { p.root, p.shelf = root, shelf }

func (p *Plan) backupPath(path string) string {
	if name, err := filepath.Rel(p.root, path); err == nil && filepath.IsLocal(name) {
		return filepath.Join(p.shelf, url.PathEscape(name))
	}
	return path + backupSuffix
}

// A backup holds the last text that was not safegh's own work.
func (f *File) needsBackup() bool { return f.before != "" && !f.asWritten() && !f.noBackup }

func (f *File) backUp() error {
	dir := filepath.Dir(f.backupPath)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(f.backupPath, []byte(f.before), f.mode, renameio.IgnoreUmask(), renameio.WithTempDir(dir))
}
