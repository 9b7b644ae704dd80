import subprocess

import pytest

import carryover


def issue(folder, name):
    cert, key = folder / f"{name}.pem", folder / f"{name}.key"
    subject = "-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
    subprocess.run([*command.split(), *subject, "-out", cert, "-keyout", key], check=True, capture_output=True)
    return cert, key


def test_a_client_shows_its_certificate(own_server, user, tmp_path, monkeypatch):
    (ca, server_key), (cert, key) = issue(tmp_path, "server"), issue(tmp_path, "agent")
    server = own_server("--tls-cert", ca, "--tls-key", server_key, "--tls-client-ca", cert, "--model", "none")

    assert server.client(tls_ca=ca, tls_client_cert=cert, tls_client_key=key).append(user, "c", "Hello").appended == 1
    with pytest.raises(carryover.UnavailableError):
        server.client(tls_ca=ca).begin_effect(user, "c", "refund")

    both = tmp_path / "both.pem"
    both.write_text(cert.read_text() + key.read_text())
    monkeypatch.setenv("CARRYOVER_TLS_CLIENT_CERT", str(both))
    assert server.client(tls_ca=ca).get_conversation(user, "c").last_seq == 1


def test_a_key_needs_its_certificate():
    with pytest.raises(ValueError, match="needs tls_client_cert"):
        carryover.Client(key="any", tls_client_key="agent.key")
