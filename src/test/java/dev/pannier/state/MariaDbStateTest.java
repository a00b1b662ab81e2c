package dev.pannier.state;

import dev.pannier.testing.MariaDbServer;

class MariaDbStateTest extends StateStoreContract {
    @Override
    String newDatabase() {
        return MariaDbServer.shared().newDatabase();
    }
}
