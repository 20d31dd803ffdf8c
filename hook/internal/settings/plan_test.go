package settings

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// scratch returns a path in a new folder, holding text unless that is empty.
func scratch(t *testing.T, name, text string) string {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	path := filepath.Join(t.TempDir(), name)
	if text != "" {
		check(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return path
}

func apply(t *testing.T, path string, edit func(*File)) []Change {
	t.Helper()
	p, err := NewPlan("test")
	check(t, err)
	edit(p.File(path))
	done, err := p.Apply()
	if err != nil || p.Problems() != nil {
		t.Fatal(err, p.Problems())
	}
	return done
}

func undo(f *File) { f.Undo(nil) }

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", filepath.Base(path), got, err, want)
	}
}

func absent(t *testing.T, path string) {
	t.Helper()
	if _, err := os.Lstat(path); err == nil {
		t.Errorf("%s is there", path)
	}
}

func TestUndoRestoresTheBytesOfAFileThatNobodyElseChanged(t *testing.T) {
	for _, original := range []string{"\ufeff{ \"a\" : null }\r\n", "\n", "\ufeff", "{\n\n}"} {
		path := scratch(t, "f.json", original)
		apply(t, path, includeX)
		apply(t, path, func(f *File) { f.Default(Path{"b"}, 1) })
		holds(t, path+backupSuffix, original)
		apply(t, path, undo)
		holds(t, path, original)
		absent(t, path+backupSuffix)
	}
}

func TestUndoKeepsWhatTheUserAddedSince(t *testing.T) {
	path := scratch(t, "f.json", "")
	apply(t, path, func(f *File) { f.Header("version", 1); f.Default(Path{"b"}, 1); f.Default(Path{"c"}, 1); includeX(f) })
	edited := `{"version":1,"b":2,"c":1,"a":{"list":["x","mine"]}}`
	check(t, os.WriteFile(path, []byte(edited), 0o600))
	apply(t, path, undo)
	holds(t, path, `{"version":1,"b":2,"a":{"list":["mine"]}}`)
	holds(t, path+backupSuffix, edited)
}

func TestAnEditBetweenTwoRunsIsNotRolledBack(t *testing.T) {
	path := scratch(t, "f.json", `{"z":1}`)
	apply(t, path, includeX)
	check(t, os.WriteFile(path, []byte(`{"z":2,"a":{"list":["x"]}}`), 0o600))
	apply(t, path, func(f *File) { f.Default(Path{"b"}, 1) })
	apply(t, path, undo)
	holds(t, path, `{"z":2}`)
}

func TestWhatWasCreatedGoesAwayButAnEmptyFileStays(t *testing.T) {
	path := scratch(t, "new/deeper/f.json", "")
	apply(t, path, includeX)
	absent(t, path+backupSuffix)
	apply(t, path, undo)
	absent(t, filepath.Dir(filepath.Dir(path)))

	path = scratch(t, "f.json", "")
	check(t, os.WriteFile(path, nil, 0o600))
	apply(t, path, includeX)
	apply(t, path, undo)
	holds(t, path, "")
}

func TestLinksAndModesStay(t *testing.T) {
	for _, text := range []string{"{}", ""} { // the second link dangles
		target := scratch(t, "f.json", text)
		link := filepath.Join(filepath.Dir(target), "link.json")
		check(t, os.Symlink("f.json", link))
		_ = os.Chmod(target, 0o660)
		apply(t, link, func(f *File) { f.Default(Path{"b"}, 1) })
		holds(t, target, "{\n  \"b\": 1\n}"+map[string]string{"": "\n"}[text])
		if to, _ := os.Readlink(link); to != "f.json" {
			t.Error("the link is gone")
		}
		for _, path := range []string{target, link + backupSuffix} {
			if info, err := os.Stat(path); text != "" && (err != nil || info.Mode() != 0o660) {
				t.Errorf("%s: %v, %v", path, info, err)
			}
		}
	}
}

func TestAFileThatChangesDuringThePlanIsNotOverwritten(t *testing.T) {
	path := scratch(t, "f.json", "{}")
	p, err := NewPlan("test")
	check(t, err)
	includeX(p.File(path))
	check(t, os.WriteFile(path, []byte(`{"z":1}`), 0o600))
	if _, err := p.Apply(); err == nil || !strings.Contains(err.Error(), "another program changed it") {
		t.Errorf("got %v", err)
	}
	holds(t, path, `{"z":1}`)
}

func TestABlockIsRewrittenInPlace(t *testing.T) {
	path := scratch(t, "f.rules", "first\r\nmine")
	apply(t, path, func(f *File) { f.SetBlock("# %s", "one\n") })
	text, _ := os.ReadFile(path)
	check(t, os.WriteFile(path, append(text, "last\r\n"...), 0o600))
	apply(t, path, func(f *File) { f.SetBlock("# %s", "two\n") })
	holds(t, path, "first\r\nmine\r\n# "+blockStart+"\r\ntwo\r\n# "+blockEnd+"\r\nlast\r\n")
	apply(t, path, undo)
	holds(t, path, "first\r\nmine\r\nlast\r\n")

	unclosed := inMemory("f.rules", "# "+blockStart+"\nmine\n")
	if unclosed.SetBlock("# %s", "one\n"); unclosed.Err() == nil {
		t.Errorf("a block without an end was taken for %q", unclosed.text)
	}
}
