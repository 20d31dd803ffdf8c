package policy

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func inUTF16(text string) string {
	return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
}

func TestSettingThePresetKeepsTheRest(t *testing.T) {
	const set = "preset = \"standard\"\n"
	for _, c := range []struct {
		name, before, after string
		lower               bool
	}{
		{name: "empty", after: set},
		{name: "a key first", before: "protect = []", after: set + "protect = []"},
		{name: "a table first", before: "[rules]\nbad-body = 'deny'\n", after: set + "\n[rules]\nbad-body = 'deny'\n"},
		{name: "a heading", before: "# Mine.\n\nprotect = []\n", after: "# Mine.\n\n" + set + "protect = []\n"},
		{name: "a comment on a table", before: "# Strict.\n[rules]\n", after: set + "\n# Strict.\n[rules]\n"},
		{name: "only a comment", before: "# preset = 'basic'", after: set + "\n# preset = 'basic'"},
		{name: "CRLF", before: "# Mine.\r\n\r\n[rules]\r\n", after: "# Mine.\r\n\r\npreset = \"standard\"\r\n\r\n[rules]\r\n"},
		{name: "named", before: "protect = []\n  'preset'\t= 'basic'  # why\n", after: "protect = []\n  'preset'\t= \"standard\"  # why\n"},
		{name: "on several lines", before: "preset = \"\"\"\nbasic\"\"\"\n", after: set},
		{name: "inside a text", before: "protect = ['''\npreset = 1''']\n", after: set + "protect = ['''\npreset = 1''']\n"},
		{name: "already so", before: "preset='Standard'", after: "preset='Standard'"},
		{name: "a byte order mark", before: "\ufeffprotect = []\n", after: "\ufeff" + set + "protect = []\n"},
		{name: "UTF-16", before: inUTF16("preset = 'basic'\n"), after: inUTF16(set)},
		{name: "lowered", lower: true, before: "# Ours.\r\n  preset = 'standard' \r\nprotect = []\r\n", after: "# Ours.\r\nprotect = []\r\n"},
		{name: "lowered beside a comment", lower: true, before: "preset = 'standard' # why\n", after: "# why\n"},
		{name: "lowered with no setting", lower: true, before: "protect = []\n", after: "protect = []\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			root, preset := t.TempDir(), Standard
			if c.lower {
				preset = Basic
			}
			path := filepath.Join(root, CheckoutFile)
			if err := os.WriteFile(path, []byte(c.before), 0o600); err != nil {
				t.Fatal(err)
			}
			file, err := OpenPresetFile(root)
			if err == nil {
				err = file.Set(preset)
			}
			if got, _ := os.ReadFile(path); err != nil || string(got) != c.after {
				t.Errorf("got %q and %v, want %q", got, err, c.after)
			}
		})
	}
}
