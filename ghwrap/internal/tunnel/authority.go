package tunnel

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"strings"
	"sync"
	"time"
)

// The longest that a process may run: it does not renew its certificates.
const lifetime = 365 * 24 * time.Hour

// A client could ask for any number of subdomains.
const maxCertificates = 100

// An Authority is a certificate authority that can vouch for a few hosts, and that no trust store holds.
type Authority struct {
	key         *ecdsa.PrivateKey
	certificate *x509.Certificate

	mu     sync.Mutex
	issued map[string]*tls.Certificate
}

// NewAuthority returns one that is limited to these domains, with their subdomains, and addresses.
func NewAuthority(hosts []string) (*Authority, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	return newAuthority(key, newTemplate("safegh, for one run"), hosts)
}

// LastingAuthority is [NewAuthority] for a key that is kept. A client that trusts
// one of its certificates accepts what a later authority with that key issues.
func LastingAuthority(key *ecdsa.PrivateKey, hosts []string) (*Authority, error) {
	template := newTemplate("safegh, for one broker")
	template.NotAfter = time.Now().Add(10 * lifetime)
	return newAuthority(key, template, hosts)
}

func newAuthority(key *ecdsa.PrivateKey, template *x509.Certificate, hosts []string) (*Authority, error) {
	template.IsCA, template.MaxPathLenZero, template.KeyUsage = true, true, x509.KeyUsageCertSign
	limit(template, hosts)
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	certificate, err := x509.ParseCertificate(der)
	return &Authority{key: key, certificate: certificate, issued: map[string]*tls.Certificate{}}, err
}

func newTemplate(name string) *x509.Certificate {
	now := time.Now()
	return &x509.Certificate{
		Subject:   pkix.Name{CommonName: name},
		NotBefore: now.Add(-time.Hour), NotAfter: now.Add(lifetime),
		ExtKeyUsage:           []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		BasicConstraintsValid: true,
	}
}

func limit(authority *x509.Certificate, hosts []string) {
	authority.PermittedDNSDomainsCritical = true
	for _, host := range hosts {
		ip := net.ParseIP(host)
		if ip == nil {
			authority.PermittedDNSDomains = append(authority.PermittedDNSDomains, host)
			continue
		}
		if short := ip.To4(); short != nil {
			ip = short
		}
		only := &net.IPNet{IP: ip, Mask: net.CIDRMask(8*len(ip), 8*len(ip))}
		authority.PermittedIPRanges = append(authority.PermittedIPRanges, only)
	}
	if len(authority.PermittedIPRanges) == 0 { // an empty list would permit every address
		authority.ExcludedIPRanges = []*net.IPNet{
			{IP: make(net.IP, net.IPv4len), Mask: net.CIDRMask(0, 8*net.IPv4len)},
			{IP: make(net.IP, net.IPv6len), Mask: net.CIDRMask(0, 8*net.IPv6len)},
		}
	}
}

// PEM returns the authority's certificate.
func (a *Authority) PEM() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: a.certificate.Raw})
}

// CertificateFor returns one for host. It shares the authority's key, which saves making another.
func (a *Authority) CertificateFor(host string) (*tls.Certificate, error) {
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	a.mu.Lock()
	defer a.mu.Unlock()
	if certificate := a.issued[host]; certificate != nil {
		return certificate, nil
	}
	template := newTemplate(host)
	template.KeyUsage = x509.KeyUsageDigitalSignature
	if ip := net.ParseIP(host); ip != nil {
		template.IPAddresses = []net.IP{ip}
	} else {
		template.DNSNames = []string{host}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, a.certificate, a.key.Public(), a.key)
	if err != nil {
		return nil, err
	}
	if len(a.issued) >= maxCertificates {
		clear(a.issued)
	}
	a.issued[host] = &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: a.key}
	return a.issued[host], nil
}
