//! Each proof without search, and the keys, against brute force.

use super::super::children::Children;
use super::super::pairing::Pairing;
use super::*;

/// Calls `check` on the first position with a choice after each move.
fn each_child(mut check: impl FnMut(&mut BruteForce<Custom<u64>>, &Children<One<u64>>)) {
    for shape in small_shapes() {
        each_position(shape, boards(), |judge, discs| {
            let Ok(node) = Node::new(&shape, discs) else {
                return;
            };
            for cell in node.moves.ones() {
                let children = Children::new(
                    Portable,
                    &shape,
                    &node,
                    One::splat(Portable, u64::bit(cell)),
                );
                if children.moves.occupied_lanes() == 1 {
                    check(judge, &children);
                }
            }
        });
    }
}

#[test]
fn a_pairing_never_promises_too_much() {
    let (mut holds, mut wins) = (0, 0);
    each_child(|judge, children| {
        let (shape, discs) = (judge.shape, children.node(0).discs());
        let pairing = Pairing::new(Portable, &shape, children);
        if pairing.proven & 1 == 1 {
            let bound = pairing.upper_bound(&shape, children, 0);
            assert!(judge.score(discs) <= bound, "{shape:?} {discs:?}");
            *if bound < 0 { &mut wins } else { &mut holds } += 1;
        }
    });
    assert!(holds > 1000 && wins > 100, "{holds} {wins}");
}

#[test]
fn a_guard_never_promises_too_much() {
    let (mut holds, mut delays) = (0, 0);
    for shape in small_shapes() {
        each_position(shape, boards(), |judge, discs| {
            let Ok(node) = Node::new(&shape, discs) else {
                return;
            };
            for target in 1..6 {
                if let Some(bound) = guard::upper_bound(&shape, &node, target) {
                    assert!(
                        judge.score(discs) <= bound && bound < target,
                        "{shape:?} {discs:?}"
                    );
                    *if bound > 0 { &mut delays } else { &mut holds } += 1;
                }
            }
        });
    }
    assert!(holds > 1000 && delays > 1000, "{holds} {delays}");
}

#[test]
fn a_key_is_a_board_with_the_same_score() {
    let mut recoloured = 0;
    each_child(|judge, children| {
        let (shape, discs) = (judge.shape, children.node(0).discs());
        let [key, mirrored] = key::keys(Portable, &shape, children).map(|key| key.lane(0));
        let occupied = discs.mover | discs.other;
        assert_eq!(key & !occupied, occupied + shape.bottom());
        assert_eq!(shape.mirror(mirrored), key);
        let board = Discs {
            mover: occupied & !key,
            other: occupied & key,
        };
        assert_eq!(
            judge.score(board),
            judge.score(discs),
            "{shape:?} {discs:?}"
        );
        recoloured += u32::from(board != discs);
    });
    assert!(recoloured > 1000);
}
