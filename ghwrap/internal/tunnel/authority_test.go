package tunnel

import (
	"crypto/x509"
	"testing"
)

func TestAnAuthorityVouchesOnlyForItsHosts(t *testing.T) {
	authority, err := NewAuthority([]string{"github.com"})
	if err != nil {
		t.Fatal(err)
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(authority.PEM())
	for host, trusted := range map[string]bool{"api.github.com": true, "github.com": true, "example.com": false, "notgithub.com": false, "127.0.0.1": false} {
		issued, err := authority.CertificateFor(host)
		if err != nil {
			t.Fatal(err)
		}
		leaf, err := x509.ParseCertificate(issued.Certificate[0])
		if err != nil {
			t.Fatal(err)
		}
		if _, err := leaf.Verify(x509.VerifyOptions{DNSName: host, Roots: roots}); (err == nil) != trusted {
			t.Errorf("%s: %v", host, err)
		}
	}
}
