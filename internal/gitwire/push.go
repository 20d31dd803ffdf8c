package gitwire

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

const maxCommands = 4 << 20 // bytes, enough for 30,000 refs

// A Push is the start of a request to git-receive-pack. Its pack follows.
type Push struct {
	Updates []Update
	Raw     []byte // all that was read

	capabilities []string
}

// An Update moves, creates or deletes one ref. Whether a move is forced does not show.
type Update struct {
	Ref     string
	Deletes bool
}

// ReadPush reads a push's commands and no further. Whatever git's own reader
// might take differently is an error. A probe has no updates.
func ReadPush(r io.Reader) (*Push, error) {
	lines, raw, err := readSection(r, maxCommands)
	if err != nil {
		return nil, fmt.Errorf("its list of refs cannot be read: %w", err)
	}
	p := &Push{Raw: raw}
	var ids, formats []string
	for _, line := range lines {
		command, list, hasList := strings.Cut(strings.TrimSuffix(line, "\n"), "\x00")
		if strings.ContainsFunc(list, func(r rune) bool { return r < ' ' || r > '~' }) {
			return nil, fmt.Errorf("%.100q is not a list of capabilities", list)
		} else if hasList {
			p.capabilities = append(p.capabilities, strings.Fields(list)...)
			formats = append(formats, objectFormat(list))
		}
		switch words := strings.Split(command, " "); {
		case len(words) == 2 && words[0] == "shallow" && !hasList:
			ids = append(ids, words[1])
		case command == "push-cert":
			return nil, errors.New("it is signed, which GitHub does not support")
		case len(words) == 3 && isRef(words[2]):
			ids = append(ids, words[:2]...)
			p.Updates = append(p.Updates, Update{words[2], strings.Trim(words[1], "0") == ""})
		default:
			return nil, fmt.Errorf("%.100q is not a ref's update", command)
		}
	}
	if err := checkIDs(ids, formats); err != nil {
		return nil, err
	}
	return p, nil
}

func objectFormat(capabilities string) string {
	for capability := range strings.FieldsSeq(capabilities) {
		if name, value, _ := strings.Cut(capability, "="); name == "object-format" {
			return value
		}
	}
	return "sha1"
}

// checkIDs wants one format for the whole push.
func checkIDs(ids, formats []string) error {
	if formats = slices.Compact(formats); len(formats) == 0 && len(ids) > 0 && len(ids[0]) == 64 {
		formats = []string{"sha256"} // a shallow clone that has nothing to push names none
	}
	digits, known := map[string]int{"": 40, "sha1": 40, "sha256": 64}[strings.Join(formats, " ")]
	if !known || slices.Contains(formats, "") {
		return fmt.Errorf("its object format is %.100q", strings.Join(formats, " and "))
	}
	for _, id := range ids {
		if len(id) != digits || strings.Trim(id, "0123456789abcdef") != "" {
			return fmt.Errorf("%.100q is not an object's ID", id)
		}
	}
	return nil
}

func isRef(s string) bool {
	return strings.HasPrefix(s, "refs/") && len(s) < 4096 && !strings.ContainsFunc(s, unicode.IsControl) &&
		!slices.ContainsFunc(strings.Split(s, "/"), func(part string) bool { return part == "" || part[0] == '.' })
}

func (p *Push) wants(capability string) bool { return slices.Contains(p.capabilities, capability) }

// Rejection returns the answer that rejects every ref for reason, and has git print message.
func (p *Push) Rejection(reason, message string) []byte {
	report := packet("unpack ok\n")
	for _, u := range p.Updates {
		report += packet("ng " + u.Ref + " " + reason + "\n")
	}
	report += flush
	if !p.wants("side-band-64k") {
		return []byte(report)
	}
	var answer bytes.Buffer
	for _, band := range [][2]string{{"\x02", message + "\n"}, {"\x01", report}} {
		for chunk := range slices.Chunk([]byte(band[1]), 60_000) {
			answer.WriteString(packet(band[0] + string(chunk)))
		}
	}
	return append(answer.Bytes(), flush...)
}

// Failure returns what the server's answer says went wrong, or "" if every ref was updated.
// complete is false if the answer breaks off before it says.
func (p *Push) Failure(answer []byte) (failure string, complete bool) {
	lines, _, err := readSection(bytes.NewReader(answer), len(answer))
	if p.wants("side-band-64k") {
		var report bytes.Buffer
		for _, line := range lines {
			if text, ok := strings.CutPrefix(line, "\x01"); ok {
				report.WriteString(text)
			}
		}
		lines, _, err = readSection(&report, len(answer))
	}
	var failures []string
	for _, line := range lines {
		line = strings.TrimSpace(line)
		refFailed := strings.HasPrefix(line, "ng ")
		unpackFailed := strings.HasPrefix(line, "unpack ") && line != "unpack ok"
		if refFailed || unpackFailed {
			failures = append(failures, line)
		}
	}
	return strings.Join(failures, "; "), err == nil
}
