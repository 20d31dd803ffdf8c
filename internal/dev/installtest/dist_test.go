//go:build dist

package installtest

import (
	"debug/buildinfo"
	"debug/elf"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// released returns the version in dist, and the path of one system's file.
func released(t *testing.T, system, extension string) (version, path string) {
	text, err := os.ReadFile(moduleRoot + "/dist/metadata.json")
	check(t, err)
	var metadata struct{ Version string }
	check(t, json.Unmarshal(text, &metadata))
	path, err = filepath.Abs(moduleRoot + "/dist/safegh_" + metadata.Version + "_" + system + extension)
	check(t, err)
	return metadata.Version, path
}

// tryPrograms checks that the programs are static and for system, and runs them if that is this one.
func (m *machine) tryPrograms(system, version string) {
	goos, goarch, _ := strings.Cut(system, "_")
	for _, name := range []string{"safegh", "safegh-hook", "safegh-run"} {
		path := filepath.Join(m.root, "bin", name)
		info, err := buildinfo.ReadFile(path)
		check(m.t, err)
		m.expect(info.String(), "/cmd/"+name+"\n", "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch)
		if goos == "linux" { // on macOS every program links the system's library
			program, err := elf.Open(path)
			check(m.t, err)
			if slices.ContainsFunc(program.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP || p.Type == elf.PT_DYNAMIC }) {
				m.t.Errorf("%s is not static", name)
			}
			check(m.t, program.Close())
		}
	}
	if goos == runtime.GOOS && goarch == runtime.GOARCH {
		m.expect(m.must("safegh version"), "safegh version "+version+" (")
		m.doesItsJob()
	}
}

// holdsTheManual checks that the README and all of docs, with the guides and the picture, are there as in the source.
func (m *machine) holdsTheManual() {
	source, err := filepath.Abs(moduleRoot)
	check(m.t, err)
	m.must(`cd "$ROOT/share/doc/safegh" && diff "$1/README.md" README.md && diff -r "$1/docs" docs`, source)
}

func TestDistArchives(t *testing.T) {
	for _, system := range []string{"linux_amd64", "linux_arm64", "darwin_amd64", "darwin_arm64"} {
		t.Run(system, func(t *testing.T) {
			version, archive := released(t, system, ".tar.gz")
			m := newMachine(t, "a prëfix")
			m.must(`mkdir "$ROOT"; tar -xpzf "$1" --strip-components=1 -C "$ROOT"`, archive)
			holds(t, m.root, "share/man/man1/safegh-pr-reply.1", "share/zsh/site-functions/_safegh", "share/doc/safegh/systemd/safegh.socket")
			m.holdsTheManual()
			m.tryPrograms(system, version)
		})
	}
}

func TestDistDebs(t *testing.T) {
	needs(t, "dpkg-deb")
	for _, arch := range []string{"amd64", "arm64"} {
		t.Run(arch, func(t *testing.T) {
			version, deb := released(t, "linux_"+arch, ".deb")
			m := newMachine(t, "a röot/usr")
			m.must(`dpkg-deb --extract "$1" "${ROOT%/usr}"; dpkg-deb --control "$1" ~/control`, deb)
			holds(t, m.root, "share/man/man1/safegh-pr-reply.1.gz", "share/man/man1/safegh-run.1.gz", "share/zsh/vendor-completions/_safegh",
				"lib/systemd/system/safegh.service", "lib/systemd/system/safegh.socket")
			m.holdsTheManual()
			m.expect(m.must("cat ~/control/control"), "Package: safegh\n", "Architecture: "+arch+"\n", "Depends: git\n")
			// A unit is enabled by a link, which holds has ruled out below /usr, or by a script.
			if beside := m.must(`ls "$ROOT/.."`); beside != "usr\n" {
				t.Errorf("the package reaches outside /usr:\n%s", beside)
			}
			for name, mode := range files(t, filepath.Join(m.Home, "control")) {
				if mode&0o111 != 0 {
					t.Errorf("the package has the script %s", name)
				}
			}
			m.tryPrograms("linux_"+arch, version)
		})
	}
}
