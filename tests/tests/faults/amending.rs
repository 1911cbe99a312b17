//! Amendments race in pairs, in waves, and something is killed in the middle of each wave.

use huiqian_messaging::Topic;
use huiqian_tests::{amending, wait};

use crate::{
    ALONE,
    cluster::{Brokers, Cluster},
};

const WAVES: usize = 5;
const RACES_A_WAVE: usize = 100;

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn two_amendments_that_race_give_one_winner_through_crashes() {
    let _alone = ALONE.lock().await;
    let (cluster, mut servers, mut services) = Cluster::start(Brokers::One).await;
    let (deployment, processors) = (&cluster.deployment, &mut services.processors);
    amending::prepare(deployment, WAVES * RACES_A_WAVE).await;
    for wave in 0..WAVES {
        let (first, amendments) = (wave * RACES_A_WAVE, "select count(original) from instance");
        let racing = async {
            for race in (first..first + RACES_A_WAVE).step_by(5) {
                amending::race(deployment, race..race + 5).await;
            }
        };
        let killing = async {
            wait::until("the wave has begun", async || {
                (deployment.count(amendments).await > first as i64).then_some(())
            })
            .await;
            if wave == 2 {
                servers.postgres.kill().await.unwrap();
                servers.postgres.restart().await.unwrap();
            } else {
                processors.running.remove(0).daemon.kill().await.unwrap();
            }
        };
        tokio::join!(racing, killing);
        processors.scale_to(&cluster, 2).await;
    }

    // Every command comes once more, and must mark nothing again.
    processors.scale_to(&cluster, 0).await;
    let zeros = vec![0; deployment.bus.extents(Topic::Commands).await.unwrap().len()];
    let rewind = async || deployment.bus.seek(processors.name, Topic::Commands, zeros.clone()).await.ok();
    wait::until("the offsets are rewound", rewind).await;
    processors.scale_to(&cluster, 2).await;
    amending::expect_one_winner_each(deployment, WAVES * RACES_A_WAVE).await;
}
