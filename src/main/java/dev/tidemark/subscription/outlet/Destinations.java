package dev.tidemark.subscription.outlet;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** Which addresses the service sends to. Link-local ones are where cloud hosts hand out their credentials. */
public final class Destinations {
    /** The first twelve bytes of the IPv6 addresses that stand for the IPv4 address in their last four. */
    private static final Set<String> IPV4_WRAPPERS =
            Set.of("000000000000000000000000", "00000000000000000000ffff", "0064ff9b0000000000000000");

    private Destinations() {}

    /** Blocks. Connect to one of the results and not to the name, which could have another address by then. */
    public static List<InetAddress> resolve(String host) {
        try {
            return requireAllowed(host, List.of(InetAddress.getAllByName(host)));
        } catch (UnknownHostException unknown) {
            throw new DeliveryFailure("The host " + host + " is not known.");
        }
    }

    static List<InetAddress> requireAllowed(String host, List<InetAddress> addresses) {
        for (InetAddress address : addresses) {
            if (address.isLinkLocalAddress() || wrapsLinkLocal(address.getAddress())) {
                throw new DeliveryFailure("The host " + host + " has a link-local address, to which nothing is sent.");
            }
            if (address.isAnyLocalAddress() || address.isMulticastAddress()) {
                throw new DeliveryFailure(
                        "The host " + host + " has a wildcard or multicast address, to which nothing is sent.");
            }
        }
        return addresses;
    }

    private static boolean wrapsLinkLocal(byte[] address) {
        String hex = HexFormat.of().formatHex(address);
        return hex.startsWith("a9fe", 24) && IPV4_WRAPPERS.contains(hex.substring(0, 24));
    }
}
