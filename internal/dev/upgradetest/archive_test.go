package upgradetest

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/safegh/safegh/internal/checksum"
	"github.com/safegh/safegh/internal/dev/scenario"
)

// An archive is one text that holds many files. Each follows a line of "-- file NAME --".
// A name is in the checkout unless it starts with ~/.
const (
	fileMark = "-- file "
	nameEnd  = " --\n"
	inBase64 = " in base64" // after the name of a file that is not text
)

// checkoutDigest stands for the SHA-256 of the checkout's path, after which a guard mode's file is named.
const checkoutDigest = "@CHECKOUT DIGEST@"

func digestOfCheckout(m *scenario.Machine) string {
	resolved, err := filepath.EvalSymlinks(m.Checkout)
	scenario.Check(m.T, err)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(resolved)))
}

// pack returns an archive of the plain files in and below paths, without locks and the machine's own folders.
func pack(m *scenario.Machine, paths []string) string {
	var archive strings.Builder
	for _, name := range paths {
		root := filepath.Join(m.Checkout, name)
		if rest, isInHome := strings.CutPrefix(name, "~/"); isInHome {
			root = filepath.Join(m.Home, rest)
		}
		scenario.Check(m.T, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || strings.HasSuffix(path, ".lock") {
				return err
			}
			text, err := os.ReadFile(path)
			heading := fileMark + name + strings.TrimPrefix(path, root)
			if !utf8.Valid(text) {
				heading, text = heading+inBase64, base64.StdEncoding.AppendEncode(nil, text)
			}
			archive.WriteString(heading + nameEnd + string(text))
			return err
		}))
	}
	text := strings.ReplaceAll(archive.String(), digestOfCheckout(m), checkoutDigest)
	if m.Broker != nil {
		text = strings.ReplaceAll(text, m.Broker.Socket, "/run/safegh/agent.sock")
	}
	return hidePaths(m, scenario.BinDir, text)
}

// unpack lays the files of an archive out on a machine.
func unpack(m *scenario.Machine, archive string) {
	pairs := []string{checkoutDigest, digestOfCheckout(m)}
	for standIn, path := range places(m, scenario.BinDir) {
		resolved, err := filepath.EvalSymlinks(path)
		scenario.Check(m.T, err)
		pairs = append(pairs, standIn, resolved)
	}
	sections := strings.Split(strings.NewReplacer(pairs...).Replace(archive), fileMark)
	for _, section := range sections[1:] {
		name, text, _ := strings.Cut(section, nameEnd)
		name, isEncoded := strings.CutSuffix(name, inBase64)
		if isEncoded {
			decoded, err := base64.StdEncoding.DecodeString(text)
			scenario.Check(m.T, err)
			text = string(decoded)
		}
		if filepath.Base(name) == "list.json" {
			text = withNewChecksum(text)
		}
		m.Write(name, text)
	}
}

var lastChecksum = regexp.MustCompile(`,"crc32":\d+}$`)

// withNewChecksum is for the list of a save, whose checksum covers paths that differ on this machine.
func withNewChecksum(list string) string {
	if !lastChecksum.MatchString(list) {
		return list
	}
	return string(checksum.Add([]byte(lastChecksum.ReplaceAllString(list, "}"))))
}
