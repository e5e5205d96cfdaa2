package dev.tidemark.subscription.outlet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only the check itself is called, on literal addresses. Nothing is looked up or connected to. */
class DestinationsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "169.254.0.1",
                "169.254.255.255",
                "fe80::1",
                "::ffff:169.254.0.1",
                "::169.254.0.1",
                "64:ff9b::a9fe:1"
            })
    void refusesALinkLocalAddressEvenBesideOthers(String literal) throws UnknownHostException {
        var addresses = List.of(InetAddress.getLoopbackAddress(), InetAddress.getByName(literal));
        assertThatThrownBy(() -> Destinations.requireAllowed("host", addresses)).hasMessageContaining("link-local");
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "::1", "10.0.0.1", "192.168.0.1", "fd00::1", "192.0.2.1", "2001:db8::a9fe:1"})
    void allowsLoopbackPrivateAndPublicAddresses(String literal) throws UnknownHostException {
        var addresses = List.of(InetAddress.getByName(literal));
        assertThat(Destinations.requireAllowed("host", addresses)).isEqualTo(addresses);
    }
}
