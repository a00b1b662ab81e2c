package dev.pannier.state;

import java.util.UUID;

class H2StateTest extends StateStoreContract {
    @Override
    String newDatabase() {
        return "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";
    }
}
