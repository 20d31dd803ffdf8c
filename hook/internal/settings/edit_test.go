package settings

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inMemory returns a file that was never on disk, so Undo has no original to go back to.
func inMemory(name, text string) *File { return &File{Path: name, text: text} }

func includeX(f *File) { f.Include(Path{"a", "list"}, "x") }

func TestAnEditTouchesOnlyWhatItMust(t *testing.T) {
	for _, c := range []struct {
		name, file, before, after string
		undone                    string // if not before
	}{
		{name: "empty object", file: "f.json", before: "{}\n", after: "{\n  \"a\": {\n    \"list\": [\n      \"x\"\n    ]\n  }\n}\n"},
		{name: "tabs and CRLF", file: "f.json", before: "{\r\n\t\"z\": 1.0\r\n}",
			after: "{\r\n\t\"z\": 1.0,\r\n\t\"a\": {\r\n\t\t\"list\": [\r\n\t\t\t\"x\"\r\n\t\t]\r\n\t}\r\n}"},
		{name: "one line", file: "f.json", before: `{"z":"\u00e9<"}`, after: `{"z":"\u00e9<", "a": {"list": ["x"]}}`},
		{name: "inline list", file: "f.json", before: "{\n  \"a\": {\"list\": [\"y\"]}\n}", after: "{\n  \"a\": {\"list\": [\"y\", \"x\"]}\n}"},
		{name: "comment stays on its line", file: "f.json",
			before: "{\"a\": {\"list\": [\n    \"y\" // why\n]}} // end", after: "{\"a\": {\"list\": [\n    \"y\", // why\n    \"x\"\n]}} // end"},
		{name: "trailing comma", file: "f.json",
			before: "{\"a\": {\"list\": [\n \"y\", /* c */\n],},}", after: "{\"a\": {\"list\": [\n \"y\", /* c */\n \"x\",\n],},}"},
		{name: "only a comment in the list", file: "f.json",
			before: "{\"a\": {\"list\": [ // none\n]}}", after: "{\"a\": {\"list\": [ // none\n  \"x\"\n]}}"},
		{name: "the last of two equal keys", file: "f.json", before: `{"a":1,"a":{"list":[]}}`, after: `{"a":1,"a":{"list":["x"]}}`},
		{name: "null", file: "f.json", before: `{"a":null,"z":1}`, after: `{"a":{"list": ["x"]},"z":1}`, undone: `{"z":1}`},
		{name: "null at the top", file: "f.json", before: "null", after: "{\n  \"a\": {\n    \"list\": [\n      \"x\"\n    ]\n  }\n}", undone: "{}"},
		{name: "only a comment", file: "f.json", before: "// c", after: "// c\n{\n  \"a\": {\n    \"list\": [\n      \"x\"\n    ]\n  }\n}\n", undone: "// c\n{}\n"},
		{name: "already there", file: "f.json", before: `{"a":{"list":["x"]}}`, after: `{"a":{"list":["x"]}}`},

		{name: "empty", file: "f.yaml", before: "", after: "a:\n  list:\n    - x\n"},
		{name: "only comments", file: "f.yaml", before: "---\n# c\n", after: "---\n# c\na:\n  list:\n    - x\n"},
		{name: "other keys", file: "f.yaml", before: "z:   'é'  # c\r\n\r\ntext: |\r\n    a:\r\n    # t\r\n",
			after: "z:   'é'  # c\r\n\r\ntext: |\r\n    a:\r\n    # t\r\na:\r\n  list:\r\n    - x\r\n"},
		{name: "no final newline", file: "f.yaml", before: "z: 1", after: "z: 1\na:\n  list:\n    - x\n", undone: "z: 1\n"},
		{name: "list level with its key", file: "f.yaml", before: "a:\n    list:\n    - k: 1\n      l: 2\n\n    # next\n    b: 1\nz: 1\n",
			after: "a:\n    list:\n    - k: 1\n      l: 2\n    - x\n\n    # next\n    b: 1\nz: 1\n"},
		{name: "dash on its own line", file: "f.yaml", before: "a:\n  list:\n    -\n      k: 1\nz: 1\n", after: "a:\n  list:\n    -\n      k: 1\n    - x\nz: 1\n"},
		{name: "sibling key", file: "f.yaml", before: "a:\n    b:\n    - 1\n\n# z\nz: 1\n", after: "a:\n    b:\n    - 1\n    list:\n      - x\n\n# z\nz: 1\n"},
		{name: "empty braces", file: "f.yaml", before: "a: {} # none\n# z\nz: 1\n", after: "a: # none\n  list:\n    - x\n# z\nz: 1\n"},
		{name: "null", file: "f.yaml", before: "a:\n  # example\nz: 1\n", after: "a:\n  list:\n    - x\n  # example\nz: 1\n", undone: "  # example\nz: 1\n"},
		{name: "flow", file: "f.yaml", before: "# h\na: {list: [k]} # c\n\nz:   1\n", after: "# h\na: {list: [k, x]} # c\n\nz:   1\n"},
		{name: "empty", file: "f.toml", before: "", after: "[a]\nlist = [\"x\"]\n"},
		{name: "other tables", file: "f.toml", before: "# c\r\n[z]\r\nk = '''[a]'''\r\n", after: "# c\r\n[z]\r\nk = '''[a]'''\r\n\r\n[a]\r\nlist = [\"x\"]\r\n"},
		{name: "no final newline", file: "f.toml", before: "z = 1", after: "z = 1\n\n[a]\nlist = [\"x\"]\n", undone: "z = 1\n"},
		{name: "table", file: "f.toml", before: "[ 'a' ] # c\nb = true\n[z]\n", after: "[ 'a' ] # c\nlist = [\"x\"]\nb = true\n[z]\n"},
		{name: "list", file: "f.toml", before: "[a]\nlist = [ 'y' ] # c\n", after: "[a]\nlist = [ \"x\", 'y' ] # c\n"},
		{name: "empty list", file: "f.toml", before: "a.list = []\n", after: "a.list = [\"x\"]\n"},
		{name: "long list", file: "f.toml", before: "[a]\nlist = [ # c\n  'y' # why\n]\n", after: "[a]\nlist = [ # c\n  \"x\",\n  'y' # why\n]\n"},
		{name: "dotted", file: "f.toml", before: "a.b = true # c\n[z]\n", after: "a.b = true # c\na.list = [\"x\"]\n[z]\n"},
		{name: "inline", file: "f.toml", before: "a = { b = true }\n", after: "a = { list = [\"x\"], b = true }\n"},
		{name: "empty inline", file: "f.toml", before: "a = {}\n", after: "a = {list = [\"x\"]}\n"},
		{name: "JSON", file: "f.yaml", before: `{"z": 1}`, after: `{"z": 1, "a": {"list": ["x"]}}`},
	} {
		t.Run(c.file+" "+c.name, func(t *testing.T) {
			f := inMemory(c.file, c.before)
			includeX(f)
			includeX(f)
			if f.err != nil || f.text != c.after {
				t.Fatalf("got %q, %v\nwant %q", f.text, f.err, c.after)
			}
			if c.undone == "" {
				c.undone = c.before
			}
			if f.Undo(nil); f.err != nil || f.text != c.undone {
				t.Errorf("undone, got %q, %v\nwant %q", f.text, f.err, c.undone)
			}
		})
	}
}

func TestAMemberGoesWhereItIsAskedTo(t *testing.T) {
	for _, c := range []struct{ previous, before, after string }{
		{"a", `{"a":1,"z":1}`, `{"a":1, "k": 2,"z":1}`},
		{"none", `{ "a":1}`, `{ "k": 2, "a":1}`},
		{"z", `{"a":1,"z":1}`, `{"a":1,"z":1, "k": 2}`},
		{"a", `{"k":1,"a":1,"z":1}`, `{"k":1,"a":1,"z":1}`},
		{"a", "{\r\n\t\"a\": 1, // a\r\n\t// z\r\n\t\"z\": 1\r\n}", "{\r\n\t\"a\": 1, // a\r\n\t\"k\": 2,\r\n\t// z\r\n\t\"z\": 1\r\n}"},
		{"a", "{\"a\":1, /* a\n*/ \"z\":1}", "{\"a\":1, \"k\": 2, /* a\n*/ \"z\":1}"},
	} {
		f := inMemory("f.json", c.before)
		if f.DefaultAfter(c.previous, Path{"k"}, 2); f.err != nil || f.text != c.after {
			t.Errorf("got %q, %v\nwant %q", f.text, f.err, c.after)
		}
		if f.Undo(nil); f.text != c.before {
			t.Errorf("undone, got %q\nwant %q", f.text, c.before)
		}
	}
}

func TestAFileThatCannotBeEditedSaysWhy(t *testing.T) {
	for _, c := range []struct{ file, text, cause string }{
		{"f.json", "{\n\"a\": }", "it is not JSON: line 2"},
		{"f.json", "{} {}", "it is not JSON"},
		{"f.json", "[]", "the top level is a list, where an object belongs"},
		{"f.json", `{"a": "b"}`, `"a" is text, where an object belongs`},
		{"f.json", `{"a": {"list": {}}}`, `"a.list" is an object, where a list belongs`},
		{"f.json", "\xff\xfe{\x00}\x00", "UTF-16"},
		{"f.yaml", "a: 1\n\tb: 2\n", "it is not YAML: line 2"},
		{"f.yaml", "z: 1\n---\nz: 2\n", "more than one YAML document"},
		{"f.yaml", "b: &b\n  list: []\na: *b\n", "anchors"},
		{"f.yaml", "y: 1\r\nz: 1\ra: {}\r", "line 2 has a line break that is neither LF nor CRLF"},
		{"f.yaml", "a: true\n", `"a" is true, where an object belongs`},
	} {
		path := filepath.Join(t.TempDir(), c.file)
		check(t, os.WriteFile(path, []byte(c.text), 0o600))
		var p Plan
		includeX(p.File(path))
		if got := p.Problems(); len(got) != 1 || !strings.HasPrefix(got[0].Error(), path) || !strings.Contains(got[0].Error(), c.cause) || p.Changes() != nil {
			t.Errorf("%q: got %v and %v, want no change and %q", c.text, got, p.Changes(), c.cause)
		}
	}
}

// If a text can be edited, it then holds the addition, and undoing that leaves a text that can be read.
func FuzzEdit(f *testing.F) {
	for _, seed := range []string{"", `{"a":{"list":["y",/*c*/]}}`, "{\n\"z\":1//c\n}", "a:\n  list:\n  - y # c\nz: |\n  t\n", "a: {list: [y]}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"f.json", "f.yaml"} {
			file := inMemory(name, text)
			if includeX(file); file.err != nil {
				continue
			}
			if list, _ := file.Get("a", "list").([]any); index(list, "x") < 0 {
				t.Fatalf("%s: %q became %q", name, text, file.text)
			}
			if file.Undo(nil); file.err == nil {
				if file.Get(); file.err != nil {
					t.Fatalf("%s: %q was undone to %q", name, text, file.text)
				}
			}
		}
	})
}
