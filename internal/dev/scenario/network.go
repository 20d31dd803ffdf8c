package scenario

import (
	"runtime"
	"sync"

	"github.com/safegh/safegh/internal/dev/sandbox"
)

// OverHTTPS has the machine reach the fake GitHub as a user does behind a proxy, with no http_unix_socket.
func OverHTTPS(m *Machine) {
	proxy, err := m.GitHub.StartProxy()
	Check(m.T, err)
	m.Write("~/.config/gh/config.yml", "version: \"1\"\n")
	m.Setenv("HTTPS_PROXY", proxy.URL)
	m.Setenv("GIT_ALLOW_PROTOCOL", "file:https")
	for _, name := range []string{"SSL_CERT_FILE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO"} {
		m.Setenv(name, proxy.CAFile)
	}
}

var buildNoUnix = sync.OnceValues(func() (string, error) { return sandbox.BuildProgram(BinDir, "internal/dev/nounix") })

// WithNoUnix is [OverHTTPS], and puts nounix on PATH, under which a command can open no unix socket.
func WithNoUnix(m *Machine) {
	if runtime.GOOS != "linux" {
		m.T.Skip("it takes seccomp to refuse unix sockets")
	}
	_, err := buildNoUnix()
	Check(m.T, err)
	OverHTTPS(m)
}
