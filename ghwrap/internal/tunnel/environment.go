package tunnel

import (
	"os"
	"slices"
	"strings"
)

// The variables by which clients take a file of authorities. Most replace the system's.
var trustVariables = []string{
	"SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "GIT_SSL_CAINFO",
}

// Where systems keep their authorities: Debian, Fedora, openSUSE, and macOS and Alpine.
var systemBundles = []string{
	"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
	"/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem",
}

// Environment returns the variables that send a client to the proxy at proxyURL. It writes
// the authorities that the client is to trust to bundlePath: the proxy's, and those it trusts now.
func Environment(proxyURL string, authority *Authority, bundlePath string) ([]string, error) {
	if err := os.WriteFile(bundlePath, bundle(authority), 0o600); err != nil {
		return nil, err
	}
	// The proxy honours the user's own exceptions, which must not lead a client past it.
	const loopback = "localhost,127.0.0.1,::1"
	// On macOS, a Go program reads SSL_CERT_FILE only with this setting, which older versions of Go lack.
	debug := strings.TrimPrefix(os.Getenv("GODEBUG")+",x509sslcertoverrideplatform=1", ",")
	env := []string{
		"HTTPS_PROXY=" + proxyURL, "https_proxy=" + proxyURL, "NO_PROXY=" + loopback, "no_proxy=" + loopback,
		"NODE_USE_ENV_PROXY=1", "GODEBUG=" + debug,
	}
	for _, name := range trustVariables {
		env = append(env, name+"="+bundlePath)
	}
	return env, nil
}

func bundle(authority *Authority) []byte {
	var paths []string
	for _, name := range trustVariables {
		paths = append(paths, os.Getenv(name))
	}
	if i := slices.IndexFunc(systemBundles, exists); i >= 0 {
		paths = append(paths, systemBundles[i])
	}
	slices.Sort(paths)
	all := authority.PEM()
	for _, path := range slices.Compact(paths) {
		text, _ := os.ReadFile(path) // a client could not have read it either
		all = append(append(all, text...), '\n')
	}
	return all
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
