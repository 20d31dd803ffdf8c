package gitwire_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/gitwire"
)

var (
	sha1ID, noSHA1     = strings.Repeat("a1", 20), strings.Repeat("0", 40)
	sha256ID, noSHA256 = strings.Repeat("b2", 32), strings.Repeat("0", 64)
	moveMain           = sha1ID + " " + sha1ID + " refs/heads/main"
)

func section(lines ...string) (text string) {
	for _, line := range lines {
		text += fmt.Sprintf("%04x%s", len(line)+4, line)
	}
	return text + "0000"
}

// want lists the refs, with a colon before one that is deleted, or is "error".
var pushes = []struct{ name, body, want string }{
	{"a probe", section(), ""},
	{"one ref and a pack", section(moveMain+"\x00 report-status-v2 side-band-64k object-format=sha1 agent=git/2.39.5") + "PACK", "refs/heads/main"},
	{"several refs", section(moveMain+"\x00report-status\n", sha1ID+" "+noSHA1+" refs/heads/füll\n", noSHA1+" "+sha1ID+" refs/tags/v1"),
		"refs/heads/main :refs/heads/füll refs/tags/v1"},
	{"a shallow clone", section("shallow "+sha1ID+"\n", moveMain+"\x00atomic"), "refs/heads/main"},
	{"push options", section(moveMain+"\x00push-options") + section(moveMain+"2"), "refs/heads/main"},
	{"SHA-256", section("shallow "+sha256ID, sha256ID+" "+noSHA256+" refs/heads/x\x00object-format=sha256"), ":refs/heads/x"},
	{"SHA-256, unannounced", section(sha256ID + " " + sha256ID + " refs/heads/x\x00atomic"), "error"},
	{"two kinds of ID", section(sha1ID + " " + noSHA256 + " refs/heads/x"), "error"},
	{"an unknown kind of ID", section(moveMain + "\x00object-format=md5"), "error"},
	{"a shallow line with more", section("shallow "+sha1ID+"\x00side-band-64k", moveMain), "error"},
	{"signed", section("push-cert\x00atomic", "certificate version 0.1\n", "\n", moveMain+"\n", "push-cert-end\n"), "error"},
	{"a delimiter, where git stops", "0001" + section(moveMain), "error"},
	{"an empty line", section("", moveMain), "error"},
	{"a line that is too long for git", section(moveMain + "\x00" + strings.Repeat("x", 65420)), "error"},
	{"a line break in a ref", section(moveMain + "\n\x00atomic"), "error"},
	{"a ref outside refs/", section(sha1ID + " " + sha1ID + " HEAD"), "error"},
	{"dots in a ref", section(sha1ID + " " + sha1ID + " refs/tags/../heads/main"), "error"},
	{"no flush", strings.TrimSuffix(section(moveMain), "0000"), "error"},
	{"a length with a sign", "+004" + section(), "error"},
}

func TestReadPush(t *testing.T) {
	for _, push := range pushes {
		got := []string{"error"}
		if p, err := gitwire.ReadPush(strings.NewReader(push.body)); err == nil {
			got = nil
			for _, u := range p.Updates {
				got = append(got, map[bool]string{true: ":"}[u.Deletes]+u.Ref)
			}
		}
		if strings.Join(got, " ") != push.want {
			t.Errorf("%s: got %q, want %q", push.name, got, push.want)
		}
	}
}

// FuzzReadPush holds ReadPush to git's own reading: whatever it accepts, git
// takes for the same updates, and it has consumed just the bytes that git would.
func FuzzReadPush(f *testing.F) {
	for _, push := range pushes {
		if len(push.body) < 1<<10 { // a long seed slows every mutation of it
			f.Add([]byte(push.body))
		}
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		agreesWithGit(t, body)
		// Few mutations keep the lengths right, so the same lines are also framed afresh.
		var lines []string
		for line := range bytes.SplitSeq(body, []byte("|")) {
			lines = append(lines, string(bytes.TrimSuffix(line[min(4, len(line)):], []byte("0000"))))
		}
		agreesWithGit(t, []byte(section(lines...)+"PACK"))
	})
}

func agreesWithGit(t *testing.T, body []byte) {
	in := bytes.NewReader(body)
	p, err := gitwire.ReadPush(in)
	if err != nil {
		return
	}
	if consumed := body[:len(body)-in.Len()]; !bytes.Equal(p.Raw, consumed) {
		t.Fatalf("Raw is %q, and %q was consumed", p.Raw, consumed)
	}
	read := false
	for format, size := range map[string]int{"sha1": 40, "sha256": 64} {
		updates, rest, ok := receivePack(string(body), format, size)
		if read = read || ok; ok && (!slices.Equal(updates, p.Updates) || len(rest) != in.Len()) {
			t.Fatalf("%q: git reads %+v and leaves %d bytes, and ReadPush reads %+v and leaves %d", body, updates, len(rest), p.Updates, in.Len())
		}
	}
	if !read {
		t.Fatalf("%q: git dies or reads a certificate, and ReadPush reads %+v", body, p.Updates)
	}
}

// receivePack follows read_head_info and queue_command in git's builtin/receive-pack.c, for a
// repository whose IDs have size digits. ok is false where git dies, or would read a certificate.
func receivePack(body, format string, size int) (updates []gitwire.Update, rest string, ok bool) {
	isID := func(s string) bool {
		id, err := hex.DecodeString(s[:min(size, len(s))])
		return err == nil && len(id) == size/2
	}
	for len(body) >= 4 {
		header, err := hex.DecodeString(body[:4])
		if err != nil {
			break
		}
		length := int(header[0])<<8 | int(header[1])
		if length < 3 { // a flush, a delimiter or the end of a response
			return updates, body[4:], true
		} else if length == 3 || length-4 >= 65520 || length > len(body) {
			break
		}
		packet := strings.TrimSuffix(body[4:length], "\n")
		body = body[length:]
		if len(packet) > 8 && strings.HasPrefix(packet, "shallow ") {
			if !isID(packet[8:]) {
				break
			}
			continue
		}
		line, features, hasFeatures := strings.Cut(packet, "\x00")
		if hasFeatures && objectFormat(features) != format {
			break
		}
		spaced := len(line) >= 2*size+2 && line[size] == ' ' && line[2*size+1] == ' '
		if !spaced || !isID(line) || !isID(line[size+1:]) {
			break
		}
		updates = append(updates, gitwire.Update{Ref: line[2*size+2:], Deletes: line[size+1:2*size+1] == strings.Repeat("0", size)})
	}
	return nil, "", false
}

// objectFormat follows parse_feature_value in git's connect.c.
func objectFormat(features string) string {
	features, _, _ = strings.Cut(features, "\x00")
	for _, word := range strings.FieldsFunc(features, func(r rune) bool { return strings.ContainsRune(" \t\n\r", r) }) {
		if name, value, _ := strings.Cut(word, "="); name == "object-format" {
			return value
		}
	}
	return "sha1"
}
